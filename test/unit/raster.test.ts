import { describe, expect, it } from 'vitest';
import { composeView, DEFAULT_CAMERA, projectPoint } from '#shared/projection/index';
import { sampleGrowth } from '#shared/raster/balls/growth';
import { createRasteriser } from '#shared/raster/rasteriser';
import { arrangedBatches, batchOf, layerOf, packColour, randomShot, sceneOf } from '../support/drawables.ts';

const rasteriser = createRasteriser();
const SIZE = { width: 120, height: 100 };
/** One unit is one pixel at the pivot, which shows at 60, 50. */
const CAMERA = { ...DEFAULT_CAMERA, focalLength: 300, fov: 2 * Math.atan(50 / 300) };
const [RED, GREEN, BLUE, GREY] = [
  packColour(255, 0, 0),
  packColour(0, 255, 0),
  packColour(0, 0, 255),
  packColour(200, 200, 200),
];
const BLANK = [255, 255, 255, 255];

function ballsLayer(balls, overrides) {
  return layerOf([batchOf(balls)], overrides);
}

function sticksLayer(ends, radius, overrides) {
  const sticks = [{ ends: Float32Array.from(ends), colours: Uint32Array.of(RED, BLUE), radius }];
  return layerOf([], { sticks, ...overrides });
}

function draw(layers, { look, camera, ...options } = {}) {
  const picture = rasteriser.draw(sceneOf(layers, look), { ...CAMERA, ...camera }, SIZE, options);
  const at = (x, y) => [
    ...picture.pixels.subarray(4 * (y * picture.width + x), 4 * (y * picture.width + x + 1)),
  ];
  return {
    ...picture,
    at,
    /** Which of red, green and blue is strongest. */
    hue: (x, y) =>
      at(x, y).every((value) => value === 255)
        ? 'none'
        : ['red', 'green', 'blue'][at(x, y).indexOf(Math.max(...at(x, y).slice(0, 3)))],
    covered: new Uint32Array(picture.pixels.buffer).filter((pixel) => pixel !== 0xffffffff).length,
  };
}

describe('a ball', () => {
  it('shows where the projection puts it, lit from the upper left', () => {
    const at = [15, -10, 40];
    const { x, y, scale } = projectPoint(composeView(CAMERA, SIZE, '-y'), at);
    const picture = draw([ballsLayer([{ at, radius: 25, colour: GREY }])]);
    const brightness = (right, down) => picture.at(Math.floor(x + right), Math.floor(y + down))[0];
    expect(picture.covered / (Math.PI * (25 * scale) ** 2)).toBeCloseTo(1, 1);
    expect(brightness(-6, -8)).toBeGreaterThan(brightness(0, 0));
    expect(brightness(0, 0)).toBeGreaterThan(brightness(12, 12) + 40);
  });

  it('has the outline of a true sphere when it is close', () => {
    const radius = 6;
    const picture = draw([ballsLayer([{ at: [0, 0, -290], radius }])], { camera: { fov: Math.PI / 2 } });
    // From 10 away its edge is at a slope of 6 in 8, where a flat disc's would be at 6 in 10.
    expect(Math.sqrt(picture.covered / Math.PI)).toBeCloseTo((50 * 6) / 8, 0);
  });

  it('covers a pixel however small it is', () => {
    for (const offset of [0, 0.25, 0.5]) {
      expect(draw([ballsLayer([{ at: [offset, offset, 0], radius: 1e-6 }])]).covered).toBeGreaterThan(0);
    }
  });

  it('meets another along the circle where they cross', () => {
    const picture = draw([
      ballsLayer([
        { at: [-10, 0, 0], radius: 20, colour: RED },
        { at: [10, 0, 0], radius: 20, colour: BLUE },
      ]),
    ]);
    expect([picture.hue(59, 50), picture.hue(60, 50)]).toEqual(['red', 'blue']);
  });

  it.each([0.9, 10])('of radius %d wins over a later one in the same place', (radius) => {
    const twins = [RED, BLUE].map((colour) => ({ at: [0.5, 0.5, 0], radius, colour }));
    for (const orthographic of [false, true])
      expect(draw([ballsLayer(twins)], { camera: { orthographic } }).hue(60, 50)).toBe('red');
  });

  it('is the same size at every depth in an orthographic view', () => {
    const [near, far] = [-200, 900].map(
      (z) => draw([ballsLayer([{ at: [0, 0, z], radius: 20 }])], { camera: { orthographic: true } }).covered,
    );
    expect(near).toBe(far);
    expect(near / (Math.PI * 400)).toBeCloseTo(1, 1);
  });

  it('does not blind a camera that is inside it, nor show from behind the eye', () => {
    const balls = [
      { at: [0, 0, -295], radius: 30, colour: RED },
      { at: [0, 0, -400], radius: 30, colour: RED },
      { at: [0, 0, 0], radius: 10, colour: GREEN },
    ];
    const picture = draw([ballsLayer(balls)]);
    expect([picture.hue(60, 50), picture.hue(5, 5)]).toEqual(['green', 'none']);
  });

  it('shows a flat, solid face where the near cut slices it', () => {
    const picture = draw([ballsLayer([{ at: [0, 0, -20], radius: 25, colour: RED }])], {
      camera: { near: 0 },
    });
    expect(picture.covered / (Math.PI * 15 ** 2)).toBeCloseTo(1, 1);
    expect(picture.at(52, 42)).toEqual(picture.at(68, 58));
  });

  it('is left out when hidden, outside the cut box or in a layer with no opacity', () => {
    const ball = { at: [0, 0, 0], radius: 20 };
    const cut = { min: [1, -50, -50], max: [50, 50, 50] };
    for (const sorted of [false, true]) {
      const layers = [
        ballsLayer([{ ...ball, colour: 0xff }], { sorted }),
        ballsLayer([ball], { cut, sorted }),
        ballsLayer([ball], { opacity: 0, sorted }),
      ];
      expect(draw(layers).covered).toBe(0);
      expect(rasteriser.pick(60, 50)).toBeNull();
    }
  });
});

describe('sticks', () => {
  it('are lit cylinders with a colour for each half', () => {
    const picture = draw([sticksLayer([-40, 0, 0, 40, 0, 0], 6)]);
    expect([30, 59, 60, 90, 110].map((x) => picture.hue(x, 50))).toEqual([
      'red',
      'red',
      'blue',
      'blue',
      'none',
    ]);
    expect(picture.covered / (80 * 12 + Math.PI * 36)).toBeCloseTo(1, 1);
    expect(picture.at(30, 47)[0]).toBeGreaterThan(picture.at(30, 54)[0] + 40);
  });

  it('show their round end when they point at the eye', () => {
    const picture = draw([sticksLayer([0.5, 0.5, 0, 0.5, 0.5, 50], 10)], { camera: { orthographic: true } });
    expect(picture.hue(60, 50)).toBe('red');
    expect(picture.covered / (Math.PI * 100)).toBeCloseTo(1, 1);
  });

  it.each([1, 2])('with no radius are one unit of the viewport wide at a pixel ratio of %d', (pixelRatio) => {
    expect(draw([sticksLayer([-40, 0.2, 0, 40, 0.2, 0], 0)], { pixelRatio }).covered).toBe(
      80 * pixelRatio ** 2,
    );
  });

  it.each([0, 1])('of radius %d may run past the eye, and pass behind balls', (radius) => {
    const ball = ballsLayer([{ at: [0, 3, 0], radius: 8, colour: GREEN }]);
    const picture = draw([sticksLayer([0.1, 10, 900, 0.1, 10, -900], radius), ball]);
    expect([20, 54, 95].map((y) => picture.hue(60, y))).toEqual(['none', 'green', 'blue']);
  });

  it('need both ends in the cut box', () => {
    const cut = { min: [-50, -50, -50], max: [0, 50, 50] };
    expect(draw([sticksLayer([-40, 0, 0, 40, 0, 0], 6, { cut })]).covered).toBe(0);
  });
});

describe('the second pass', () => {
  const glass = (z, colour, id) => ballsLayer([{ at: [0, 0, z], radius: 10, colour }], { opacity: 0.5, id });

  it('blends far to near across layers', () => {
    const layers = [glass(-30, RED, 'near'), glass(30, BLUE, 'far')];
    expect(draw(layers).hue(60, 50)).toBe('red');
    expect(rasteriser.pick(60, 50).layer).toBe('near');
    expect(draw(layers, { camera: { pan: Math.PI } }).hue(60, 50)).toBe('blue');
  });

  it('lets half of the light through a ball of half opacity', () => {
    const solid = draw([{ ...glass(0, BLUE), opacity: 1 }]).at(62, 52);
    const blended = draw([glass(0, BLUE)]).at(62, 52);
    for (const channel of [0, 1, 2])
      expect(Math.abs(blended[channel] - (solid[channel] + 255) / 2)).toBeLessThan(1.5);
  });

  it('keeps behind opaque balls', () => {
    const wall = ballsLayer([{ at: [0, 0, 0], radius: 15, colour: GREEN }]);
    expect(draw([glass(40, RED), wall]).at(60, 50)).toEqual(draw([wall]).at(60, 50));
    expect(draw([glass(-40, RED), wall]).at(60, 50)[0]).toBeGreaterThan(100);
  });

  it('paints a sorted layer like an opaque one where its balls do not cross', () => {
    const balls = [0.3, 1.2, 2, 5, 18].map((radius, index) => ({
      at: [index * 9 - 30, index, index * 30 - 60],
      radius,
      colour: GREY,
    }));
    const [opaque, sorted] = [false, true].map(
      (sorted) => draw([ballsLayer(balls, { sorted })], { look: { depthCue: 0.5 } }).pixels,
    );
    expect(Math.max(...opaque.map((value, at) => Math.abs(value - sorted[at])))).toBeLessThan(4);
  });
});

describe('the look', () => {
  const floor = { at: [0, 0, 120], radius: 100, colour: GREY };
  const bump = { at: [0, 0, 0], radius: 12, colour: GREY };

  it.each([
    ['occlusion', 73],
    ['edges', 72],
  ])('with %s darkens a surface beside a nearer one, and nothing else', (shading, x) => {
    const layers = [ballsLayer([floor, bump])];
    const [plain, shaded] = [draw(layers), draw(layers, { look: { shading } })];
    expect(shaded.at(x, 50)[0]).toBeLessThan(plain.at(x, 50)[0] - 15);
    expect(shaded.at(60, 50)[0]).toBeGreaterThan(plain.at(60, 50)[0] - 4);
    expect(shaded.covered).toBe(plain.covered);
  });

  it('fades distant balls into the background', () => {
    const balls = [-150, 170].map((z) => ({ at: [z / 10, 0, z], radius: 6, colour: packColour(0, 0, 0) }));
    const [plain, cued] = [0, 0.5].map((depthCue) => draw([ballsLayer(balls)], { look: { depthCue } }));
    expect(cued.at(30, 50)).toEqual(plain.at(30, 50));
    expect(Math.abs(cued.at(72, 51)[0] - 128)).toBeLessThan(8);
  });

  it('smooths edges when asked', () => {
    const alphas = (smooth) =>
      new Set(
        draw([ballsLayer([bump])], { look: { background: null }, smooth }).pixels.filter(
          (_, at) => at % 4 === 3,
        ),
      );
    expect(alphas(false)).toEqual(new Set([0, 255]));
    expect(alphas(true)).toEqual(new Set([0, 64, 128, 191, 255]));
  });

  it('gives a transparent picture that, laid on white, is the picture on white', () => {
    const { scene, camera, viewport } = randomShot(3, 400);
    scene.layers.push(ballsLayer([floor, bump], { opacity: 0.4 }));
    const [clear, white] = [null, [255, 255, 255]].map(
      (background) =>
        rasteriser.draw(
          { ...scene, look: { background, shading: 'occlusion', depthCue: 0.5 } },
          camera,
          viewport,
          { smooth: true },
        ).pixels,
    );
    const errors = white.map((value, at) =>
      at % 4 === 3 ? 0 : Math.abs(255 - ((255 - clear[at]) * clear[at | 3]) / 255 - value),
    );
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(3);
    expect(new Set(clear.filter((_, at) => at % 4 === 3)).size).toBeGreaterThan(10);
  });
});

describe('a large layer', () => {
  const side = 300;
  const sheet = Array.from({ length: side * side }, (_, at) => ({
    at: [((at % side) - side / 2) * 0.3, (Math.floor(at / side) - side / 2) * 0.3, 0],
    radius: 0.15,
  }));
  const batches = arrangedBatches(sheet);

  it('grows the balls of its first level to cover as much as all', () => {
    // Near enough for the balls to be above the least size, and on a picture large enough to let them grow.
    const cover = (layer, highestLevel) =>
      new Uint32Array(
        rasteriser.draw(
          sceneOf([layer]),
          { ...CAMERA, focalLength: 60 },
          { width: 500, height: 500 },
          { highestLevel },
        ).pixels.buffer,
      ).filter((pixel) => pixel !== 0xffffffff).length;
    const layer = layerOf(batches, { radiusScale: 0.4 });
    const all = cover(layer, Infinity);
    expect(cover(layer, 0) / all).toBeCloseTo(1, 1);
    expect(cover({ ...layer, total: sheet.length / 4 }, 0) / all).toBeCloseTo(0.25, 1);
    expect(draw([layer], { highestLevel: 0 }).drawn).toBe(sheet.length / 4);
  });

  it('grows balls that overlap already no further than it takes to close the surface', () => {
    const firstLevel = batches.filter(({ level }) => level === 0);
    expect(sampleGrowth(layerOf(batches, { radiusScale: 5 }), firstLevel)).toBe(1);
    expect(sampleGrowth(layerOf(batches, { radiusScale: 5, opacity: 0.1 }), firstLevel)).toBe(2);
  });

  it('is picked by index in the frame, from any batch or from one long one', () => {
    const camera = { position: sheet[80_000].at, focalLength: 2 };
    for (const balls of [batches, [batchOf(sheet, 7)]]) {
      draw([layerOf(balls)], { camera });
      const { index } = rasteriser.pick(60, 50);
      const { first, positions } = balls.findLast((batch) => batch.first <= index);
      expect([...positions.subarray(3 * (index - first), 3 * (index - first + 1))]).toEqual(
        sheet[80_000].at.map(Math.fround),
      );
    }
  });

  it('can be dropped halfway, with no mark on the next picture', () => {
    const steps = rasteriser.drawInSteps(sceneOf([layerOf(batches)]), CAMERA, SIZE);
    expect(steps.next().done).toBe(false);
    expect(rasteriser.pick(60, 50)).toBeNull();
    expect(draw([]).at(60, 50)).toEqual(BLANK);
  });
});

describe('a pick', () => {
  it('finds the nearest ball within its reach, and the spot on its surface', () => {
    draw(
      [
        ballsLayer([
          { at: [-20, 0, 0], radius: 10 },
          { at: [20.5, 0.5, 0], radius: 10 },
        ]),
      ],
      { camera: { orthographic: true } },
    );
    expect([0, 5, 8].map((reach) => rasteriser.pick(64, 50, reach)?.index)).toEqual([
      undefined,
      undefined,
      1,
    ]);
    expect(rasteriser.pick(80.5, 50.5).place.map((value) => Number(value.toFixed(6)))).toEqual([
      20.5, 0.5, -10,
    ]);
  });
});
