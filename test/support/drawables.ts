import { hilbertOrder } from '#shared/data/hilbert';
import { chunksOf, levelOrder } from '#shared/data/levels';
import { seededRandom } from '#shared/data/random';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { applyOperator, IDENTITY_TRANSFORM } from '#shared/projection/transform';
import { add, cross, normalise, scale, subtract } from '#shared/projection/vector';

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

/**
 * A closed tube around a list of `{ at, radius, colour }`, each of which stands for the ball of its place in the
 * list. The first and last should have no radius.
 */
export function tubeOf(rings, sides = 8) {
  const [positions, normals, triangles] = [[], [], []];
  let side = [0.36, 0.48, 0.8];
  for (const [ring, { at, radius }] of rings.entries()) {
    const along = normalise(
      subtract((rings[ring + 1] ?? rings[ring]).at, (rings[ring - 1] ?? rings[ring]).at),
    );
    const up = normalise(cross(along, side));
    side = cross(up, along);
    for (let corner = 0; corner < sides; corner++) {
      const angle = (2 * Math.PI * corner) / sides;
      const normal = add(scale(side, Math.cos(angle)), scale(up, Math.sin(angle)));
      positions.push(...add(at, scale(normal, radius)));
      normals.push(...normal);
      const [here, next] = [ring * sides + corner, ring * sides + ((corner + 1) % sides)];
      if (ring + 1 < rings.length) triangles.push(here, next, next + sides, here, next + sides, here + sides);
    }
  }
  const balls = Uint32Array.from({ length: rings.length * sides }, (_, vertex) => vertex / sides);
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    colours: balls.map((ring) => rings[ring].colour),
    balls,
    triangles: Uint32Array.from(triangles),
  };
}

/** A random shot in which each layer also has a knotted tube, coarse or fine, a little of which may be hidden. */
export function randomMeshShot(seed, mostBalls, mostRings = 120) {
  const shot = randomShot(seed, mostBalls);
  const random = seededRandom(seed + 1);
  for (const layer of shot.scene.layers) {
    const count = 12 + Math.floor(random() * mostRings);
    const [radius, phase, hides] = [4 + 14 * random(), 6 * random(), random() < 0.3];
    const rings = Array.from({ length: count }, (_, ring) => ({
      at: [7, 11, 5].map((turns, axis) => 75 * Math.sin((turns * ring) / count + phase * axis)),
      radius: ring === 0 || ring === count - 1 ? 0 : radius,
      colour:
        hides && ring === 5 ? 0 : packColour(250 * (ring / count), 40 * phase, 250 - 200 * (ring / count)),
    }));
    layer.meshes = [tubeOf(rings, 5 + (seed % 8))];
    if (random() < 0.2) layer.transform = { ...layer.transform, stretch: [1, -1.2, 0.7] };
  }
  return shot;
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

const TURN = [0.6, -0.8, 0, 0, 0.8, 0.6, 0, 0, 0, 0, 1, 0];

/** The rule of a cut, written apart from the renderers'. */
export function isCutAway(cut, offset) {
  if (!cut) return false;
  return applyOperator(cut.turn, offset).some(
    (value, axis) => value < cut.min[axis] || value > cut.max[axis],
  );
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
        cut: oneOf(undefined, undefined, {
          min: vector(-100, -20),
          max: vector(0, 100),
          turn: id === 'b' ? TURN : undefined,
        }),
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
