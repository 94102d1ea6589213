import { describe, expect, test } from 'vitest';
import { findElement } from '#shared/chemistry/elements';
import { transformPoint } from '#shared/projection/transform';
import { composeView, projectPoint } from '#shared/projection/view';
import { createLayer } from '#shared/room/document';
import { formatTick } from '#shared/scene/axes';
import { rampStops } from '#shared/style/palettes';
import { cell, describeAs, frameOf, inLine, openScene, randomPoints } from '../support/scenes.ts';

const viewport = { width: 800, height: 500 };

describe('default looks', () => {
  test.each([
    [3, true, 0.24],
    [3000, false, 1],
  ])('a molecule of %i atoms has element colours, and bonds: %s', async (count, bonds, scale) => {
    const frame = frameOf(inLine(count), { element: inLine(count).map((_, atom) => (atom ? 'C' : 'O')) });
    const { scene, update, ballsAlongX } = await openScene(
      [frame],
      describeAs('molecule', { element: 'element' }),
    );
    await update();
    expect(scene.layers[0].style.bonds).toBe(bonds);
    expect(ballsAlongX()[0]).toMatchObject({
      colour: findElement('O')?.colour,
      radius: expect.closeTo(1.52 * scale),
    });
    expect(scene.drawable.look.shading).toBe('occlusion');
  });

  test("particles have the file's sizes, a colour for each type, and a box that no cut removes", async () => {
    const frame = { ...frameOf(inLine(3), { type: [1, 2, 1], diameter: [1, 2, 3] }), cell };
    const { scene, restyle, ballsAlongX } = await openScene(
      [frame],
      describeAs('particles', { category: 'type', diameter: 'diameter' }),
    );
    await restyle({ cut: { min: [0, 0, 0], max: [1, 1, 1] } });
    const [first, second, third] = ballsAlongX();
    expect([first.radius, second.radius, third.radius]).toEqual([0.5, 1, 1.5]);
    expect(first.colour).toBe(third.colour);
    expect(first.colour).not.toBe(second.colour);
    const box = scene.drawable.layers[1];
    expect(box.cut).toBeUndefined();
    expect(box.sticks[0].ends).toHaveLength(12 * 6);
  });

  test.each([
    ['its own colours', [65535, 0], ['#ff0000', '#000000']],
    ['height, where its colours are all zero', [0, 0], [rampStops('turbo')[0], rampStops('turbo').at(-1)]],
  ])('a scan shows %s', async (_, red, colours) => {
    const frame = frameOf(
      [
        [0, 0, 0],
        [1, 1, 5],
      ],
      { red, green: [0, 0], blue: [0, 0] },
    );
    const description = {
      ...describeAs('scan', { red: 'red', green: 'green', blue: 'blue' }),
      colourMax: 65535,
    };
    const { scene, update, ballsAlongX } = await openScene([frame], description);
    await update();
    expect(ballsAlongX().map(({ colour }) => colour)).toEqual(colours);
    expect(scene.drawable).toMatchObject({ up: 'z', look: { shading: 'edges' } });
  });

  test.each([
    [
      ['age', 'income', 'score'],
      [10, 1, 100],
    ],
    [
      ['x', 'y', 'z'],
      [1, 1, 1],
    ],
    [
      ['PC1', 'PC2', 'PC3'],
      [1, 1, 1],
    ],
    [
      ['Easting (m)', 'Northing (m)', 'Elevation (m)'],
      [1, 1, 1],
    ],
  ])('a table with axes %j is stretched by %j', async ([x, y, z], stretch) => {
    const frame = frameOf([
      [0, 0, 0],
      [100, 1000, 10],
    ]);
    const { scene, update } = await openScene([frame], { ...describeAs('table'), axes: [x, y, z] });
    await update();
    expect(scene.layers[0].transform.stretch).toEqual(stretch);
    expect(scene.labels.filter(({ kind }) => kind === 'axis').map(({ text }) => text)).toEqual([x, y, z]);
    expect(scene.labels.map(({ text }) => text)).toEqual(expect.arrayContaining(['0', '200', '1000']));
  });

  test('two tables with the same axes share one plot', async () => {
    const description = {
      ...describeAs('table'),
      axes: ['age', 'income', 'score'] as [string, string, string],
    };
    const { scene, update, store, document } = await openScene(
      [
        frameOf([
          [0, 0, 0],
          [100, 1000, 10],
        ]),
      ],
      description,
    );
    const { manifest } = await store(
      [
        frameOf([
          [20, 500, 1],
          [30, 900, 9],
        ]),
      ],
      description,
    );
    await update({}, { layers: { ...document().layers, more: createLayer('More', manifest, 1) } });
    const [first, second] = scene.layers.map(({ transform }) => transformPoint(transform, [25, 700, 2]));
    expect(second).toEqual(first);
    expect(scene.labels.filter(({ kind }) => kind === 'axis')).toHaveLength(3);
  });

  test('the background follows the theme, and the balls are not sent again', async () => {
    const { scene, update } = await openScene([frameOf(inLine(3))], describeAs('table'));
    await update();
    const light = scene.drawable;
    await update({ theme: 'dark' });
    expect(light.look.background?.[0]).toBeGreaterThan(200);
    expect(scene.drawable.look.background?.[0]).toBeLessThan(50);
    expect(scene.drawable.layers[0].balls).toBe(light.layers[0].balls);
  });

  test.each([
    [0.30000000000000004, 0.1, '0.3'],
    [-2500, 500, '−2500'],
    [4_500_020, 20, '4500020'],
    [2.5e-6, 5e-7, '2.5e-6'],
    [3e9, 1e9, '3e9'],
  ])('the tick at %d, in steps of %d, reads %s', (value, step, text) => {
    expect(formatTick(value, step)).toBe(text);
  });
});

describe('styles', () => {
  const tenths = { kind: 'number', values: Float32Array.of(0.1, 0.2, 0.3, Number.NaN) } as const;
  const frame = frameOf(inLine(4), {
    tenths,
    kind: ['a', 'b', 'a', 'c'],
    vx: [3, 0, 6, 0],
    vy: [4, 0, 8, 0],
    vz: [0, 0, 0, 0],
  });
  const description = describeAs('particles', { velocityX: 'vx', velocityY: 'vy', velocityZ: 'vz' });

  test('colour and size follow the speed, with a legend of its range', async () => {
    const { scene, restyle, ballsAlongX } = await openScene([frame], description);
    await restyle({
      colour: { by: 'value', column: 'speed', map: 'plasma' },
      size: { by: 'value', column: 'speed' },
    });
    const [middling, still, fast] = ballsAlongX();
    expect(scene.layers[0].legends[0]).toMatchObject({ kind: 'ramp', range: [0, 10] });
    expect([still.colour, fast.colour]).toEqual([rampStops('plasma')[0], rampStops('plasma').at(-1)]);
    expect(still.radius).toBeLessThan(middling.radius);
    expect(middling.radius).toBeLessThan(fast.radius);
  });

  test('filters combine, include their bounds in float32, and hide missing values', async () => {
    const { scene, restyle, ballsAlongX } = await openScene([frame], description);
    const range = { by: 'range', column: 'tenths', range: [0.1, 0.3] } as const;
    await restyle({ filters: [range] });
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([true, true, true, false]);
    await restyle({
      colour: { by: 'class', column: 'kind' },
      filters: [range, { by: 'class', column: 'kind', hidden: ['b'] }],
    });
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([true, false, true, false]);
    expect(scene.layers[0].legends[0]).toMatchObject({
      classes: [
        { label: 'a', count: 2, hidden: false, colour: ballsAlongX()[0].colour },
        { label: 'b', count: 1, hidden: true },
      ],
    });
  });

  test('a style that names a column which the data lacks falls back to the default', async () => {
    const { scene, restyle, balls } = await openScene([frame], description);
    await restyle({
      colour: { by: 'class', column: 'gone' },
      size: { by: 'element' },
      filters: [{ by: 'range', column: 'gone', range: [0, 0] }],
    });
    expect(scene.errors.size).toBe(0);
    expect(balls().filter(({ shown, radius }) => shown && radius > 0)).toHaveLength(4);
  });

  test('a hundred classes get a hundred colours, and keep them as classes come and go', async () => {
    const names = inLine(100).map((_, place) => `class ${place}`);
    const frames = [
      frameOf(inLine(100), { name: names }),
      frameOf(inLine(2), { name: ['a newcomer', 'class 70'] }),
    ];
    const { update, play, ballsAlongX } = await openScene(frames, describeAs('table', { category: 'name' }));
    await update();
    const colours = ballsAlongX().map(({ colour }) => colour);
    expect(new Set(colours).size).toBe(100);
    await play({ frame: 1 });
    expect(ballsAlongX()[1].colour).toBe(colours[70]);
    expect(colours).not.toContain(ballsAlongX()[0].colour);
  });
});

describe('fitting', () => {
  test.each([
    ['UTM-sized', [512_345.678, 4_987_654.321, 120], 1],
    ['micrometre-sized', [1e-3, 0, 0], 1e-8],
  ])('a %s scene is exact, and fills the picture in spite of a stray ball', async (_, start, unit) => {
    const place = (point: number[]) => point.map((value, axis) => start[axis] + value * unit);
    const points = randomPoints(2000).map(place);
    const { scene, update, balls } = await openScene(
      [frameOf([...points, place([1e6, 0, 0])])],
      describeAs('scan'),
    );
    await update();
    const { index, position } = balls()[0];
    const details = await scene.describe({ layer: 'main', index });
    expect(points).toContainEqual(details.position);
    for (const axis of [0, 1, 2])
      expect(Math.abs(position[axis] - details.position[axis]) / unit).toBeLessThan(1e-5);

    const view = composeView(scene.fit(viewport), viewport, scene.drawable.up);
    const rows = points.map(
      ([x, y, z]) => projectPoint(view, transformPoint(scene.layers[0].transform, [x, y, z])).y,
    );
    expect(Math.min(...rows)).toBeGreaterThan(0);
    expect(Math.max(...rows)).toBeLessThan(viewport.height);
    expect(Math.max(...rows) - Math.min(...rows)).toBeGreaterThan(0.75 * viewport.height);
  });

  test('a flat molecule starts face on, however it lies in its file', async () => {
    const ring = inLine(6).map((_, atom) => [
      0,
      1.4 * Math.cos((atom * Math.PI) / 3),
      1.4 * Math.sin((atom * Math.PI) / 3),
    ]);
    const { scene, update } = await openScene(
      [frameOf(ring, { element: ring.map(() => 'C') })],
      describeAs('molecule', { element: 'element' }),
    );
    await update();
    const view = composeView(scene.fit(viewport), viewport, scene.drawable.up);
    for (const [x, y, z] of ring) expect(Math.abs(projectPoint(view, [x, y, z]).depth)).toBeLessThan(0.5);
  });

  test('a spinning layer stays in the picture all the way round', async () => {
    const { scene, place, update } = await openScene([frameOf(inLine(20))], describeAs('particles'));
    await place({ spin: { rate: [0, 1, 0.3], at: 0 } });
    expect(scene.animated).toBe(true);
    const view = composeView(scene.fit(viewport), viewport, scene.drawable.up);
    for (let now = 0; now < 7000; now += 250) {
      await update({ now });
      const { y } = projectPoint(view, transformPoint(scene.layers[0].transform, [0, 0, 0]));
      expect(Math.abs(y - viewport.height / 2)).toBeLessThan(viewport.height / 2);
    }
  });
});
