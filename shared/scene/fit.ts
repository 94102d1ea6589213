import { isFlat } from '../data/description.ts';
import { boxAround, boxCentre, boxCorners, boxSize, growBox, transformBox } from '../projection/box.ts';
import type { Box, UpAxis, Vector, ViewCamera, Viewport } from '../projection/camera.ts';
import { DEFAULT_CAMERA, fitCamera } from '../projection/fit.ts';
import { unrotate } from '../projection/matrix.ts';
import { cameraAxes, cameraRotation } from '../projection/orientation.ts';
import { applyOperator, objectRotation, transformPoint } from '../projection/transform.ts';
import { add, distance, dot, length, mapAxes, normalise, scale, subtract } from '../projection/vector.ts';
import { composeView, projectPoint } from '../projection/view.ts';
import type { BallBatch, DrawLayer } from '../raster/drawable.ts';
import { isWithin } from '../raster/runs.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { defaultAngles } from './default-angles.ts';

/** A layer with a sample of the balls that it shows, and with `bounds` round those. */
interface FittedLayer extends ComposedLayer {
  /** x, y, z and radius of each, as offsets. */
  sample: Float64Array;
  /** Whether what it shows is a small piece of it. */
  narrowed: boolean;
}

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
/** Finer levels are searched until this many shown balls are found. */
const ENOUGH_BALLS = 4096;
/** Of many copies only some balls each are sampled, unless they have no more than these. */
const FEW_BALLS = 100;
const BULK_SHARE = 0.9;
/** Shown balls that span less than this share of their layer are fitted without its cell and axes. */
const NARROW_SHARE = 0.7;
/** A cell this many times the size of its balls would leave them a speck, and is not fitted. */
const LARGEST_CELL = 4;
/** Axes that were added to other data than a table move the camera back by no more than this factor. */
const MOST_FOR_AXES = 1.35;
/** Room to breathe round bare balls. Axes bring their own. */
const SPACE = 1.06;
/** In radii, so that the first ball of a stream leaves room for the next. */
const LONE_BALL_SPACE = 8;
/** The cosine of the steepest view that is levelled. */
const LEAST_UPRIGHT = 0.5;

/** Adds x, y, z and radius of one in `step` of a batch's shown balls. */
function addShown(
  balls: number[],
  { positions, colours, radii }: BallBatch,
  { cut, radiusScale, origin, transform: { operator } }: DrawLayer,
  step: number,
  box?: Box,
): void {
  for (let ball = 0, shown = 0; ball < colours.length; ball++) {
    const at = 3 * ball;
    if (colours[ball] >>> 24 === 0 || (cut && !isWithin(cut, positions, at))) continue;
    if (box && !isWithin(box, positions, at)) continue;
    if (shown++ % step !== 0 && colours.length > FEW_BALLS) continue;
    const offset: Vector = [positions[at], positions[at + 1], positions[at + 2]];
    const place = operator ? subtract(applyOperator(operator, add(origin, offset)), origin) : offset;
    balls.push(place[0], place[1], place[2], radiusScale * (typeof radii === 'number' ? radii : radii[ball]));
  }
}

/** x, y, z and radius of an even sample of the shown balls, within a box of offsets if one is given. */
function sampleBalls(drawn: readonly DrawLayer[], box?: Box): Float64Array {
  const balls: number[] = [];
  const levels = new Set(drawn[0]?.balls.map(({ level }) => level));
  const step = Math.ceil(drawn.filter(({ copy }) => copy).length / 8) || 1;
  for (const level of levels) {
    if (balls.length >= 4 * ENOUGH_BALLS) break;
    for (const layer of drawn)
      for (const batch of layer.balls) if (batch.level === level) addShown(balls, batch, layer, step, box);
  }
  const stride = Math.ceil(balls.length / 4 / MOST_BALLS);
  return new Float64Array(stride > 1 ? balls.filter((_, at) => (at >> 2) % stride === 0) : balls);
}

/** Stray outliers are left out, unless they are a fair part of what shows. */
function sampleLayer(layer: ComposedLayer): FittedLayer {
  const { drawn, view, radius } = layer;
  const [{ origin, transform, cut }] = drawn;
  const { core } = view.plan.arranged;
  const copies = layer.copies.filter(({ balls }) => balls.length > 0);
  const inCore = sampleBalls(copies, {
    min: mapAxes((axis) => Math.fround(core.min[axis] - origin[axis])),
    max: mapAxes((axis) => Math.fround(core.max[axis] - origin[axis])),
  });
  const showsAll =
    !cut && !view.plan.membership.passing() && view.plan.drawings.some(({ members }) => !members);
  const shown = showsAll ? inCore : sampleBalls(copies);
  const sample = inCore.length >= BULK_SHARE * shown.length ? inCore : shown;
  if (showsAll || sample.length === 0) return { ...layer, sample, narrowed: false };
  const [min, max] = [Math.min, Math.max].map((extreme) =>
    mapAxes((axis) => {
      let end = sample[axis];
      for (let at = axis; at < sample.length; at += 4) end = extreme(end, sample[at]);
      return origin[axis] + end;
    }),
  );
  const bounds = growBox(transformBox(transform, { min, max }), radius);
  const narrowed = length(boxSize(bounds)) < NARROW_SHARE * length(boxSize(layer.bounds));
  return { ...layer, sample, bounds, narrowed };
}

/** A panel that opens asks for several fits of the same picture. */
const samples = new WeakMap<ComposedLayer, FittedLayer>();

function sampleOnce(layer: ComposedLayer): FittedLayer {
  const sampled = samples.get(layer) ?? sampleLayer(layer);
  samples.set(layer, sampled);
  return sampled;
}

/** Where in a sample the ball starts that reaches furthest in a direction. */
function furthestAlong(balls: Float64Array, x: number, y: number, z: number): number {
  let best = 0;
  for (let at = 0, furthest = -Infinity; at < balls.length; at += 4) {
    const reach = balls[at] * x + balls[at + 1] * y + balls[at + 2] * z + balls[at + 3];
    if (reach <= furthest) continue;
    furthest = reach;
    best = at;
  }
  return best;
}

/** For each direction in the world, the point on a layer's balls that lies furthest that way. */
function outermost(layer: FittedLayer, directions: Vector[]): Vector[] {
  const { drawn, about, bounds, spins, radius, sample: balls } = layer;
  const [{ origin, transform }] = drawn;
  if (balls.length === 4 && !spins)
    return directions.map((direction) => add(boxCentre(bounds), scale(direction, LONE_BALL_SPACE * radius)));
  if (spins) {
    const centre = add(transform.pivot, transform.translation);
    const corners = boxCorners(about.core).map((corner) => transformPoint(transform, corner));
    const reach =
      (about.frame.count === 1 ? LONE_BALL_SPACE : 1) * radius +
      Math.max(...corners.map((corner) => distance(corner, centre)));
    return directions.map((direction) => add(centre, scale(direction, reach)));
  }
  if (balls.length === 0) return boxCorners(bounds);
  return directions.map((direction) => {
    const turned = unrotate(objectRotation(transform.rotation), direction);
    const best = furthestAlong(balls, ...mapAxes((axis) => turned[axis] * transform.stretch[axis]));
    const centre = transformPoint(
      transform,
      mapAxes((axis) => origin[axis] + balls[best + axis]),
    );
    return add(centre, scale(direction, balls[best + 3]));
  });
}

function landmarksOf({ landmarks, about, bounds, narrowed }: FittedLayer): Vector[] {
  if (narrowed) return [];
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

/** Turns about the middle of the balls that show, from as close as its outline allows. */
export function fitLayers(
  layers: readonly ComposedLayer[],
  up: UpAxis,
  viewport: Viewport,
  from?: ViewCamera,
): ViewCamera {
  const sampled = layers.filter(({ about }) => about.frame.count > 0).map(sampleOnce);
  const showing = sampled.filter(({ sample }) => sample.length > 0);
  const filled = showing.length > 0 ? showing : sampled;
  if (filled.length === 0) return from ?? DEFAULT_CAMERA;
  const camera = from ?? {
    ...DEFAULT_CAMERA,
    ...defaultAngles(filled[0], up, viewport),
    orthographic: isFlat(filled[0].about.dataset.description),
  };
  const directions = OUTWARDS.map((direction) => unrotate(cameraRotation(camera, up), normalise(direction)));
  const landmarks = filled.flatMap(landmarksOf);
  const framed = filled.filter(({ about }) => !about.style.axes).flatMap(landmarksOf);
  const box = boxAround([...filled.flatMap(({ bounds }) => [bounds.min, bounds.max]), ...framed]);
  const centre = boxCentre(box);
  const outline = filled
    .flatMap((layer) => outermost(layer, directions))
    .map((point) => add(centre, scale(subtract(point, centre), SPACE)));
  const points = [...outline, ...landmarks];
  const plots = filled.some(({ about }) => about.style.axes && about.dataset.description.kind === 'table');
  function fitAround(middle: Box): ViewCamera {
    const [whole, bare] = [points, [...outline, ...framed]].map((held) =>
      fitCamera(middle, viewport, camera, up, held),
    );
    return plots
      ? whole
      : { ...whole, focalLength: Math.min(whole.focalLength, MOST_FOR_AXES * bare.focalLength) };
  }
  const fitted = fitAround(box);
  // A trackball turns every way, so a molecule that is in no box keeps its very middle.
  if (
    filled.some(
      ({ about, spins }) => spins || (about.dataset.description.kind === 'molecule' && framed.length === 0),
    )
  )
    return fitted;
  const raised = add(centre, levelling(points, fitted, viewport, up));
  return fitAround({ min: raised, max: raised });
}
