import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { IDENTITY_TRANSFORM, transformPoint } from '#shared/projection/transform';
import { formatMeasurement, measure, readMeasurement } from '#shared/room/geometry';

describe('measure', () => {
  it('gives exact distances far from the origin', () => {
    expect(
      measure([
        [637000.25, 4849000.5, 120],
        [637003.25, 4849004.5, 132],
      ]),
    ).toBe(13);
  });

  it('gives the tetrahedral angle, and keeps a tiny one', () => {
    expect(
      measure([
        [1, 1, 1],
        [0, 0, 0],
        [1, -1, -1],
      ]),
    ).toBeCloseTo(109.4712, 4);
    expect(
      measure([
        [1, 0, 0],
        [0, 0, 0],
        [1, 1e-10, 0],
      ]) / 1e-10,
    ).toBeCloseTo(180 / Math.PI, 6);
  });

  it.each([-120, -60, 0, 45, 179])('gives a dihedral of %d° for that right-handed twist', (degrees) => {
    const turn = (degrees * Math.PI) / 180;
    const points = [
      [1, 0, -1],
      [0, 0, 0],
      [0, 0, 2],
      [Math.cos(turn), Math.sin(turn), 3],
    ];
    expect(measure(points)).toBeCloseTo(degrees, 9);
  });

  it('finds no angle where balls coincide or lie on the axis', () => {
    expect(
      measure([
        [0, 0, 0],
        [0, 0, 0],
        [1, 0, 0],
      ]),
    ).toBeNaN();
    expect(
      measure([
        [0, 0, 0],
        [1, 0, 0],
        [2, 0, 0],
        [2, 1, 0],
      ]),
    ).toBeNaN();
  });

  it('is the same however the balls are turned and moved, and in reverse', () => {
    const vector = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -50, max: 50 })));
    const balls = fc.array(vector, { minLength: 2, maxLength: 4 });
    fc.assert(
      fc.property(balls, vector, vector, (points, rotation, translation) => {
        const value = measure(points);
        fc.pre(Math.abs(value) < 179);
        const moved = points.map((point) =>
          transformPoint({ ...IDENTITY_TRANSFORM, rotation, translation }, point),
        );
        expect(measure(moved.reverse())).toBeCloseTo(value, 6);
      }),
      { seed: 5 },
    );
  });
});

it.each([
  [2.08749, 'Å', '2.087 Å'],
  [1234.567, 'm', '1234.57 m'],
  [0.00000012341, '', '1.234e-7'],
  [-0.01, '°', '0.0°'],
  [-57.26, '°', '-57.3°'],
  [Number.NaN, '°', 'No angle'],
])('writes %d %s as %s', (value, unit, text) => {
  expect(formatMeasurement(value, unit)).toBe(text);
});

describe('readMeasurement', () => {
  const layer = (id, unit, transform) => ({
    id,
    dataset: { description: { unit } },
    transform: { ...IDENTITY_TRANSFORM, ...transform },
  });
  const layers = [
    layer('stretched', 'm', { stretch: [10, 1, 1] }),
    layer('moved', 'm', { translation: [0, 4, 0] }),
    layer('atoms', 'Å', {}),
  ];
  const scene = {
    layers,
    locate(ball) {
      if (typeof ball.id === 'string') return ball.id === 'gone' ? 'absent' : undefined;
      const position = [ball.id, 0, 0];
      return {
        position,
        world: transformPoint(layers.find(({ id }) => id === ball.layer).transform, position),
      };
    },
  };
  const read = (...balls) =>
    readMeasurement(
      balls.map(([layer, id]) => ({ layer, id })),
      scene,
    );

  it('ignores stretch, but labels the line where it is drawn', () => {
    expect(read(['stretched', 0], ['stretched', 3])).toMatchObject({ text: '3.000 m', anchor: [15, 0, 0] });
  });

  it('measures between layers as they are placed, with a unit only when they agree', () => {
    expect(read(['stretched', 3], ['moved', 0]).text).toBe('5.000 m');
    expect(read(['atoms', 3], ['moved', 0]).text).toBe('5.000');
  });

  it('tells a vanished ball from one that is being looked up', () => {
    expect(read(['moved', 'pending'], ['moved', 'gone'])).toBe('absent');
    expect(read(['moved', 'pending'], ['moved', 1])).toBeUndefined();
  });
});
