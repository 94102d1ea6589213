import { hilbertOrder } from '#shared/data/hilbert';
import { chunksOf, levelOrder } from '#shared/data/levels';
import { seededRandom } from '#shared/data/random';
import type { Box, UpAxis, Vector, ViewCamera } from '#shared/projection/camera';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { cameraAxes, eyePosition } from '#shared/projection/orientation';
import { IDENTITY_TRANSFORM } from '#shared/projection/transform';
import { scale } from '#shared/projection/vector';
import type { DrawScene } from '#shared/raster/drawable';
import { ROOM_DEFAULTS } from '#shared/style/defaults';

export const SCENE_NAMES = ['dense', 'sparse', 'surface'] as const;
export type SceneName = (typeof SCENE_NAMES)[number];

export const VIEWPORT = { width: 1280, height: 720 };
export const BACKGROUND: Vector = [0, 0, 0];

const DEGREE = Math.PI / 180;
const HALF_FOV = DEFAULT_CAMERA.fov / 2;
/** The width in pixels of one unit at a distance of one unit. */
const FOCAL_PIXELS = VIEWPORT.height / 2 / Math.tan(HALF_FOV);

/** Balls as a file would list them, around the origin, and how to look at them. */
export interface BenchScene {
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
  /** Packed as in `BallBatch`. */
  colours: Uint32Array;
  radius: number;
  bounds: Box;
  up: UpAxis;
  distance: number;
  pitch: number;
  /** Decides the default shading and depth cue. */
  kind: 'particles' | 'scan';
}

const PALETTE = [0xffb4771f, 0xff0e7fff, 0xff2ca02c, 0xff2827d6, 0xffbd6794, 0xffc277e3, 0xffcfbe17];

function emptyBalls(count: number): Pick<BenchScene, 'x' | 'y' | 'z' | 'colours'> {
  const [x, y, z] = [0, 1, 2].map(() => new Float32Array(count));
  return { x, y, z, colours: new Uint32Array(count) };
}

function boxOf(x: number, y: number, z: number): Box {
  return { min: [-x, -y, -z], max: [x, y, z] };
}

/** A solid sphere that fills the view's height: a jittered lattice, shuffled. */
function dense(count: number, random: () => number): BenchScene {
  const spacing = Math.cbrt(1 / 0.06);
  // A little too large, so that it surely holds `count` sites; the rest are dropped at random.
  const steps = Math.cbrt((3 * count) / (4 * Math.PI)) + 0.1;
  const most = Math.floor(steps);
  const balls = emptyBalls(count);
  let seen = 0;
  for (let i = -most; i <= most; i++) {
    for (let j = -most; j <= most; j++) {
      for (let k = -most; k <= most; k++) {
        if (i * i + j * j + k * k > steps * steps) continue;
        const place = Math.floor(random() * (seen + 1));
        for (const values of [balls.x, balls.y, balls.z]) values[seen] = values[place];
        balls.x[place] = (i + (random() - 0.5) * 0.6) * spacing;
        balls.y[place] = (j + (random() - 0.5) * 0.6) * spacing;
        balls.z[place] = (k + (random() - 0.5) * 0.6) * spacing;
        seen++;
      }
    }
  }
  const colours = balls.colours.map(() => PALETTE[Math.floor(random() * PALETTE.length)]);
  const reach = steps * spacing + 1.6;
  return {
    ...balls,
    colours,
    radius: 1.6,
    bounds: boxOf(reach, reach, reach),
    up: 'y',
    distance: reach / Math.sin(HALF_FOV),
    pitch: 0,
    kind: 'particles',
  };
}

/** 40 Gaussian clusters across the view. The nearest balls are 3 px wide and the farthest 1 px. */
function sparse(count: number, random: () => number): BenchScene {
  const gaussian = (): number => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const clusters = Array.from({ length: 40 }, () => {
    const [turn, out] = [2 * Math.PI * random(), 450 * Math.sqrt(random())];
    return {
      x: out * Math.cos(turn),
      y: 480 * (random() - 0.5),
      z: out * Math.sin(turn),
      spread: 15 + 25 * random(),
    };
  });
  const balls = emptyBalls(count);
  for (let ball = 0; ball < count; ball++) {
    const which = Math.floor(random() * clusters.length);
    for (const axis of ['x', 'y', 'z'] as const)
      balls[axis][ball] = clusters[which][axis] + clusters[which].spread * gaussian();
    balls.colours[ball] = PALETTE[which % PALETTE.length];
  }
  const distance = 1000;
  return {
    ...balls,
    radius: (0.75 * distance) / FOCAL_PIXELS,
    bounds: boxOf(520, 310, 520),
    up: 'y',
    distance,
    pitch: 0,
    kind: 'particles',
  };
}

/** Rolling terrain in scan-line order, seen from 45°, with balls 2 px wide at its middle. */
function surface(count: number, random: () => number): BenchScene {
  const side = Math.ceil(Math.sqrt(count));
  const balls = emptyBalls(count);
  for (let ball = 0; ball < count; ball++) {
    const x = 1000 * (((ball % side) + random()) / side - 0.5);
    const y = 1000 * ((Math.floor(ball / side) + random()) / side - 0.5);
    const z = 30 * Math.sin(x / 90) * Math.cos(y / 70) + 8 * Math.sin(x / 23 + y / 31) + 0.2 * random();
    balls.x[ball] = x;
    balls.y[ball] = y;
    balls.z[ball] = z;
    balls.colours[ball] = 0xff500000 | (Math.round(170 + z) << 8) | Math.round(120 + 3 * z);
  }
  const distance = 1200;
  return {
    ...balls,
    radius: distance / FOCAL_PIXELS,
    bounds: boxOf(500, 500, 39),
    up: 'z',
    distance,
    pitch: 45 * DEGREE,
    kind: 'scan',
  };
}

export function generateScene(name: SceneName, count: number): BenchScene {
  return { dense, sparse, surface }[name](count, seededRandom(1));
}

/** The camera orbits 2° a frame. */
export function cameraAt({ distance, pitch }: BenchScene, frame: number, closer = 1): ViewCamera {
  return { ...DEFAULT_CAMERA, pan: 2 * DEGREE * frame, pitch, focalLength: distance / closer };
}

/** A camera as the peers take it: it looks from `eye` at its `position`. */
export function poseOf(camera: ViewCamera, up: UpAxis): { eye: Vector; up: Vector } {
  return { eye: eyePosition(camera, up), up: scale(cameraAxes(camera, up).down, -1) };
}

/** The x, y, z triples of some rows, or of all in the file's order. */
export function interleave({ x, y, z }: BenchScene, rows?: Uint32Array): Float32Array {
  const triples = new Float32Array(3 * (rows ?? x).length);
  for (let ball = 0; 3 * ball < triples.length; ball++) {
    const row = rows ? rows[ball] : ball;
    triples[3 * ball] = x[row];
    triples[3 * ball + 1] = y[row];
    triples[3 * ball + 2] = z[row];
  }
  return triples;
}

/** In the order and batches in which a stored layer reaches the renderers, with the default look for its kind. */
export function toDrawScene(scene: BenchScene): DrawScene {
  const order = levelOrder(hilbertOrder(scene));
  const balls = chunksOf(order.length).map(({ first, count, level }) => {
    const rows = order.subarray(first, first + count);
    return {
      first,
      level,
      positions: interleave(scene, rows),
      radii: scene.radius,
      colours: rows.map((row) => scene.colours[row]),
    };
  });
  const layer = {
    id: 'bench',
    origin: [0, 0, 0] as const,
    transform: IDENTITY_TRANSFORM,
    balls,
    total: order.length,
  };
  const { shading, depthCue } = ROOM_DEFAULTS[scene.kind];
  return {
    layers: [{ ...layer, sticks: [], radiusScale: 1, opacity: 1, sorted: false }],
    up: scene.up,
    look: { background: BACKGROUND, shading, depthCue },
    bounds: scene.bounds,
  };
}
