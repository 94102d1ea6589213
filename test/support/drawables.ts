import { hilbertOrder } from '#shared/data/hilbert';
import { chunksOf, levelOrder } from '#shared/data/levels';
import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { IDENTITY_TRANSFORM } from '#shared/projection/transform';

const WHITE = [255, 255, 255];

export function packColour(red, green, blue) {
  return (red | (green << 8) | (blue << 16) | (255 << 24)) >>> 0;
}

/** A batch from a list of `{ at, radius, colour }`. */
export function batchOf(balls, first = 0, level = 0) {
  return {
    first,
    level,
    positions: Float32Array.from(balls.flatMap(({ at }) => at)),
    radii: Float32Array.from(balls, ({ radius }) => radius),
    colours: Uint32Array.from(balls, ({ colour = packColour(200, 40, 40) }) => colour),
  };
}

/** The same balls in the order and batches that a dataset gives them. */
export function arrangedBatches(balls) {
  const [x, y, z] = [0, 1, 2].map((axis) => Float32Array.from(balls, ({ at }) => at[axis]));
  const ordered = Array.from(levelOrder(hilbertOrder({ x, y, z })), (row) => balls[row]);
  return chunksOf(balls.length).map(({ first, count, level }) =>
    batchOf(ordered.slice(first, first + count), first, level),
  );
}

export function layerOf(batches, overrides = {}) {
  return {
    id: 'layer',
    origin: [0, 0, 0],
    transform: IDENTITY_TRANSFORM,
    balls: batches,
    total: batches.reduce((sum, { colours }) => sum + colours.length, 0),
    sticks: [],
    radiusScale: 1,
    opacity: 1,
    sorted: false,
    ...overrides,
  };
}

export function sceneOf(layers, look = {}) {
  return {
    layers,
    up: '-y',
    look: { background: WHITE, shading: 'plain', depthCue: 0, ...look },
    bounds: { min: [-100, -100, -100], max: [100, 100, 100] },
  };
}

/** A scene and a camera that between them try every way of drawing. */
export function randomShot(seed, mostBalls) {
  const random = seededRandom(seed);
  const between = (least, most) => least + (most - least) * random();
  const scaled = (least, most) => least * (most / least) ** random();
  const oneOf = (...choices) => choices[Math.floor(random() * choices.length)];
  const vector = (least, most) => [between(least, most), between(least, most), between(least, most)];
  const colour = () => packColour(between(0, 255), between(0, 255), between(0, 255));

  function randomLayer(id) {
    // On a coarse grid many balls share a place or a depth, so ties must be settled alike.
    const snap = oneOf(0, 0, 20);
    const flatness = oneOf(1, 1, 0);
    const typical = scaled(0.3, 12);
    const variety = oneOf(1, 3);
    const balls = Array.from({ length: Math.ceil(between(0, mostBalls)) }, () => {
      const [x, y, z] = vector(-100, 100).map((value) => (snap ? Math.round(value / snap) * snap : value));
      return {
        at: [x, y, z * flatness],
        radius: typical * scaled(1 / variety, variety),
        colour: random() < 0.1 ? 0xffffff : colour(),
      };
    });
    const batches = random() < 0.8 ? arrangedBatches(balls) : [batchOf(balls)];
    return layerOf(
      batches.map((batch) => (variety === 1 ? { ...batch, radii: typical } : batch)),
      {
        id,
        origin: vector(-20, 20),
        transform: oneOf(IDENTITY_TRANSFORM, {
          pivot: vector(-20, 20),
          stretch: vector(0.5, 1.5),
          rotation: vector(-3, 3),
          translation: vector(-30, 30),
        }),
        total: balls.length * oneOf(1, 1, 9),
        radiusScale: oneOf(1, 1.5),
        cut: oneOf(undefined, undefined, { min: vector(-100, -20), max: vector(0, 100) }),
        sticks: [0, scaled(0.2, 3)].map((radius) => ({
          ends: Float32Array.from({ length: 6 * 4 }, () => between(-100, 100)),
          colours: Uint32Array.from({ length: 2 * 4 }, colour),
          radius,
        })),
      },
    );
  }

  const layers = ['a', 'b'].slice(0, oneOf(1, 2)).map(randomLayer);
  const look = {
    shading: oneOf('plain', 'occlusion', 'edges'),
    depthCue: oneOf(0, 0.5),
    background: oneOf(WHITE, [16, 18, 24], null),
  };
  const focalLength = oneOf(scaled(5, 100), scaled(200, 900), scaled(200, 900));
  const camera = {
    ...DEFAULT_CAMERA,
    ...oneOf(
      {},
      { pan: between(-3, 3), pitch: between(-3, 3), tilt: between(-3, 3) },
      { pan: between(-3, 3) },
    ),
    position: vector(-40, 40),
    focalLength,
    fov: oneOf(DEFAULT_CAMERA.fov, between(0.2, 2)),
    near: oneOf(null, null, between(-60, 20)),
    orthographic: random() < 0.25,
  };
  const viewport = {
    width: Math.round(between(90, 200)),
    height: Math.round(between(90, 150)),
    shift: oneOf([0, 0], [between(-30, 30), between(-30, 30)]),
  };
  return { scene: { ...sceneOf(layers, look), up: oneOf('-y', 'y', 'z') }, camera, viewport };
}
