import { quat } from 'gl-matrix';
import { isFlat } from '../data/description.ts';
import { boxSize } from '../projection/box.ts';
import type { UpAxis, Vector, Viewport } from '../projection/camera.ts';
import { applyMatrix } from '../projection/matrix.ts';
import { type Angles, cameraRotation, fromQuaternion, turnOnScreen } from '../projection/orientation.ts';
import { add, cross, dot, length, normalise, scale, subtract, ZERO } from '../projection/vector.ts';
import type { ComposedLayer } from './compose-layer.ts';

const LEVEL: Angles = { pan: 0, pitch: 0, tilt: 0 };
/** From the front right and above, where a table's axes carry their ticks. */
const OBLIQUE: Angles = { pan: -0.6, pitch: 0.38, tilt: 0 };
const OVER_TERRAIN: Angles = { pan: -0.18, pitch: 0.72, tilt: 0 };
const FROM_ABOVE: Angles = { pan: 0, pitch: Math.PI / 2, tilt: 0 };
/** With x to the right and y upwards, whichever axis is up. */
const FACING_FLAT: Record<UpAxis, Angles> = {
  z: FROM_ABOVE,
  y: LEVEL,
  '-y': { ...LEVEL, pan: Math.PI, tilt: Math.PI },
};
/** Data is terrain when its height is under this share of its width. */
const TERRAIN_HEIGHT = 0.3;
const MOST_POINTS = 1000;
const POWER_ITERATIONS = 24;

/** The direction of the widest spread of centred points, leaving out any part along `besides`. */
function widestDirection(points: readonly Vector[], start: Vector, besides: Vector): Vector {
  const flatten = (vector: Vector): Vector => subtract(vector, scale(besides, dot(vector, besides)));
  const products = [0, 1, 2].map((axis) =>
    points.reduce((sum, point) => add(sum, scale(point, point[axis])), ZERO),
  );
  const floor = 1e-6 * (products[0][0] + products[1][1] + products[2][2]);
  let direction = normalise(flatten(start));
  for (let pass = 0; pass < POWER_ITERATIONS; pass++) {
    const next = flatten([
      dot(products[0], direction),
      dot(products[1], direction),
      dot(products[2], direction),
    ]);
    if (length(next) > floor) direction = normalise(next);
  }
  return direction;
}

/** Shows a molecule's broadest face, with its length along the picture's, and a little askew for depth. */
function faceOn(positions: Float32Array, up: UpAxis, { width, height }: Viewport): Angles {
  const count = positions.length / 3;
  const points = Array.from({ length: Math.min(count, MOST_POINTS) }, (_, at): Vector => {
    const ball = Math.floor((at * count) / Math.min(count, MOST_POINTS));
    return [positions[3 * ball], positions[3 * ball + 1], positions[3 * ball + 2]];
  });
  const mean = scale(points.reduce(add), 1 / points.length);
  const centred = points.map((point) => subtract(point, mean));
  const longest = widestDirection(centred, [1, 0.3, 0.2], ZERO);
  const next = widestDirection(centred, cross(longest, [0.31, 0.17, 1]), longest);
  const [right, down] = width >= height ? [longest, next] : [next, longest];
  const rows = [right, down, cross(right, down)].map((axis) => applyMatrix(cameraRotation(LEVEL, up), axis));
  const orientation: [number, number, number, number] = [0, 0, 0, 1];
  quat.fromMat3(
    orientation,
    Float64Array.from([0, 1, 2].flatMap((column) => rows.map((row) => row[column]))),
  );
  return turnOnScreen(fromQuaternion(orientation), normalise([0.5, 0.5, -1]), 0.42);
}

/** The angles from which a room's first layer shows best. */
export function defaultAngles({ about, drawn }: ComposedLayer, up: UpAxis, viewport: Viewport): Angles {
  const { frame, dataset, style, transform } = about;
  if (isFlat(dataset.description)) return FACING_FLAT[up];
  if (dataset.description.kind === 'molecule' && !(style.cell && frame.cell))
    return faceOn(drawn[0].balls[0].positions, up, viewport);
  const sides = boxSize(frame.core).map((side, axis) => side * Math.abs(transform.stretch[axis]));
  const [height] = sides.splice(up === 'z' ? 2 : 1, 1);
  if (height === 0 && Math.min(...sides) > 0) return FROM_ABOVE;
  return height < TERRAIN_HEIGHT * Math.max(...sides) && !style.axes ? OVER_TERRAIN : OBLIQUE;
}
