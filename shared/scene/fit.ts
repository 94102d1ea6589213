import { boxAround, boxCentre, boxCorners, boxSize } from '../projection/box.ts';
import type { Box, UpAxis, Vector, ViewCamera, Viewport } from '../projection/camera.ts';
import { DEFAULT_CAMERA, fitCamera } from '../projection/fit.ts';
import { unrotate } from '../projection/matrix.ts';
import { cameraAxes, cameraRotation } from '../projection/orientation.ts';
import { objectRotation, transformPoint } from '../projection/transform.ts';
import { add, distance, dot, length, mapAxes, normalise, scale, subtract } from '../projection/vector.ts';
import { composeView, projectPoint } from '../projection/view.ts';
import type { BallBatch } from '../raster/drawable.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { defaultAngles } from './default-angles.ts';

export type FittedLayer = ComposedLayer & { spins: boolean };

/** The slopes of the sides of a view, from orthographic to very wide. */
const SLOPES = [0, 0.2, 0.35, 0.5, 0.7, 1, 1.5];
/** In eye space: the ways in which a ball can stick out of the picture, or reach the eye. */
const OUTWARDS: Vector[] = [
  [0, 0, -1],
  ...SLOPES.flatMap((slope): Vector[] => [
    [1, 0, -slope],
    [-1, 0, -slope],
    [0, 1, -slope],
    [0, -1, -slope],
  ]),
];
const MOST_BALLS = 65_536;
/** A cell this many times the size of its balls would leave them a speck, and is not fitted. */
const LARGEST_CELL = 4;
/** Room to breathe round bare balls. Axes bring their own. */
const SPACE = 1.06;
/** In radii, so that the first ball of a stream leaves room for the next. */
const LONE_BALL_SPACE = 8;
/** The cosine of the steepest view that is levelled. */
const LEAST_UPRIGHT = 0.5;

/** x, y, z and radius of an even sample of the balls within a box of offsets. */
function sampleBalls(batches: readonly BallBatch[], { min, max }: Box, radiusScale: number): Float64Array {
  const coarsest = batches.filter(({ level }) => level === 0);
  const count = coarsest.reduce((sum, { colours }) => sum + colours.length, 0);
  const stride = Math.ceil(count / MOST_BALLS);
  const balls: number[] = [];
  for (const { positions, radii } of coarsest) {
    for (let ball = 0; ball < positions.length / 3; ball += stride) {
      const [x, y, z] = [positions[3 * ball], positions[3 * ball + 1], positions[3 * ball + 2]];
      if (x < min[0] || x > max[0] || y < min[1] || y > max[1] || z < min[2] || z > max[2]) continue;
      balls.push(x, y, z, radiusScale * (typeof radii === 'number' ? radii : radii[ball]));
    }
  }
  return Float64Array.from(balls);
}

/** For each direction in the world, the point on a layer's balls that lies furthest that way. */
function outermost({ drawn, about, bounds, spins, radius }: FittedLayer, directions: Vector[]): Vector[] {
  const { origin, transform } = drawn;
  const { core } = about.frame;
  if (spins || about.frame.count === 1) {
    const centre = add(transform.pivot, transform.translation);
    const reach =
      (about.frame.count === 1 ? LONE_BALL_SPACE : 1) * radius +
      Math.max(...boxCorners(core).map((corner) => distance(transformPoint(transform, corner), centre)));
    return directions.map((direction) => add(centre, scale(direction, reach)));
  }
  const offsets = {
    min: mapAxes((axis) => Math.fround(core.min[axis] - origin[axis])),
    max: mapAxes((axis) => Math.fround(core.max[axis] - origin[axis])),
  };
  const balls = sampleBalls(drawn.balls, offsets, drawn.radiusScale);
  if (balls.length === 0) return boxCorners(bounds);
  return directions.map((direction) => {
    const turned = unrotate(objectRotation(transform.rotation), direction);
    const [x, y, z] = mapAxes((axis) => turned[axis] * transform.stretch[axis]);
    let [best, furthest] = [0, -Infinity];
    for (let at = 0; at < balls.length; at += 4) {
      const reach = balls[at] * x + balls[at + 1] * y + balls[at + 2] * z + balls[at + 3];
      if (reach <= furthest) continue;
      furthest = reach;
      best = at;
    }
    const centre = transformPoint(
      transform,
      mapAxes((axis) => origin[axis] + balls[best + axis]),
    );
    return add(centre, scale(direction, balls[best + 3]));
  });
}

function landmarksOf({ landmarks, about, bounds }: FittedLayer): Vector[] {
  const points = landmarks.map((point) => transformPoint(about.transform, point));
  const together = boxAround([bounds.min, bounds.max, ...points]);
  return length(boxSize(together)) > LARGEST_CELL * length(boxSize(bounds)) ? [] : points;
}

/**
 * Seen from above, the near edge of a scene hangs lower than its far edge rises. This is the move that evens
 * them out. It is along the up axis, so that a turntable still turns about the middle.
 */
function levelling(points: Vector[], camera: ViewCamera, viewport: Viewport, up: UpAxis): Vector {
  const view = composeView(camera, viewport, up);
  const { down } = cameraAxes(DEFAULT_CAMERA, up);
  const upright = dot(down, cameraAxes(camera, up).down);
  const rows = points.map((point) => projectPoint(view, point).y - view.centreY);
  const middle = (Math.min(...rows) + Math.max(...rows)) / 2 / view.zoom;
  return scale(down, upright > LEAST_UPRIGHT && Number.isFinite(middle) ? middle : 0);
}

/** Turns about the middle of the data, from as close as its outline allows. */
export function fitLayers(
  layers: readonly FittedLayer[],
  up: UpAxis,
  viewport: Viewport,
  from?: ViewCamera,
): ViewCamera {
  const filled = layers.filter(({ about }) => about.frame.count > 0);
  if (filled.length === 0) return from ?? DEFAULT_CAMERA;
  const camera = from ?? { ...DEFAULT_CAMERA, ...defaultAngles(filled[0], up, viewport) };
  const directions = OUTWARDS.map((direction) => unrotate(cameraRotation(camera, up), normalise(direction)));
  const landmarks = filled.flatMap(landmarksOf);
  const framed = filled.filter(({ labels }) => labels.length === 0).flatMap(landmarksOf);
  const box = boxAround([...filled.flatMap(({ bounds }) => [bounds.min, bounds.max]), ...framed]);
  const centre = boxCentre(box);
  const outline = filled
    .flatMap((layer) => outermost(layer, directions))
    .map((point) => add(centre, scale(subtract(point, centre), SPACE)));
  const points = [...outline, ...landmarks];
  const fitted = fitCamera(box, viewport, camera, up, points);
  // A trackball turns every way, so a molecule that is in no box keeps its very middle.
  if (
    filled.some(
      ({ about, spins }) => spins || (about.dataset.description.kind === 'molecule' && framed.length === 0),
    )
  )
    return fitted;
  const raised = add(centre, levelling(points, fitted, viewport, up));
  return fitCamera({ min: raised, max: raised }, viewport, camera, up, points);
}
