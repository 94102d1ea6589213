import { joinGroups } from '../chemistry/join-groups.ts';
import type { Description } from '../data/description.ts';
import type { Cell } from '../data/frame.ts';
import { axisScale, trueOffset, type Units } from '../data/lengths.ts';
import type { ObjectTransform, Vector } from '../projection/camera.ts';
import { transformPoint } from '../projection/transform.ts';
import { add, cross, dot, length, mapAxes, scale, subtract, ZERO } from '../projection/vector.ts';
import type { BallRef } from './records.ts';
import { type Gradient, gradientOf, pathLength, planArea } from './survey.ts';

export type MeasurementKind = 'distance' | 'angle' | 'dihedral' | 'path' | 'area';

/** Where a ball is. */
export interface Located {
  /** In the file's coordinates and precision. */
  position: Vector;
  /** Where it is drawn. */
  world: Vector;
  /** In the file's coordinates, where its layer's style has moved or copied it to. */
  moved?: Vector;
  /** Of a measured ball in a periodic cell: its molecule, and its place were that whole, turned as the cell is drawn. */
  whole?: { molecule: number; position: Vector };
}

/** What measuring needs of a scene. */
export interface Measurable {
  layers: readonly {
    id: string;
    transform: ObjectTransform;
    cell?: Cell;
    dataset: { description: Units & Partial<Pick<Description, 'kind'>> };
  }[];
  locate(ball: BallRef, measured?: boolean): Located | 'absent' | undefined;
}

export interface Measured {
  /** NaN when the balls define no angle, or an outline crosses itself. */
  value: number;
  /** Empty when the file fixes no unit of length, or two layers disagree. */
  unit: string;
  text: string;
  /** The value straight between the balls as they are drawn, where a periodic wall makes that another. */
  direct?: number;
  /** Where the balls are drawn, or the images of them that are measured. */
  points: Vector[];
  /** Where the points leave the cell: the same line once more, ending on the last ball. */
  echo?: Vector[];
  /** Where the text belongs: on an angle's corner, else on the middle line. */
  anchor: Vector;
  /** Of a distance on a scan. */
  gradient?: Gradient;
}

const DEGREES = 180 / Math.PI;

export function measurementKind(ballCount: number): MeasurementKind {
  return (['distance', 'angle', 'dihedral'] as const)[ballCount - 2] ?? 'path';
}

export function unitOf(kind: MeasurementKind, lengthUnit: string): string {
  if (kind === 'angle' || kind === 'dihedral') return '°';
  return kind === 'area' && lengthUnit ? `${lengthUnit}²` : lengthUnit;
}

/** A scanner's points are new in every frame, so the same row is not the same thing. */
export function hasLastingIds({ kind, roles }: Description): boolean {
  return kind !== 'scan' || roles.id !== undefined;
}

/** Where a ball is now, or where it was if the reference is pinned to a position. */
export function placeOf(
  ball: BallRef,
  scene: Measurable,
  measured = false,
): ReturnType<Measurable['locate']> {
  const { position } = ball;
  const layer = scene.layers.find(({ id }) => id === ball.layer);
  return position && layer
    ? { position, world: transformPoint(layer.transform, position) }
    : scene.locate(ball, measured);
}

/** In degrees, at the middle point. */
function angle(first: Vector, corner: Vector, last: Vector): number {
  const [from, to] = [subtract(first, corner), subtract(last, corner)];
  if (length(from) === 0 || length(to) === 0) return Number.NaN;
  // The arc cosine would lose its precision near 0° and 180°.
  return Math.atan2(length(cross(from, to)), dot(from, to)) * DEGREES;
}

/** In degrees, with IUPAC's sign: seen along the middle line, positive turns the near line clockwise onto the far one. */
function dihedral(points: readonly Vector[]): number {
  const [near, middle, far] = [0, 1, 2].map((index) => subtract(points[index + 1], points[index]));
  const [nearNormal, farNormal] = [cross(near, middle), cross(middle, far)];
  if (length(nearNormal) === 0 || length(farNormal) === 0) return Number.NaN;
  return Math.atan2(length(middle) * dot(near, farNormal), dot(nearNormal, farNormal)) * DEGREES;
}

export function measure(points: readonly Vector[], kind = measurementKind(points.length)): number {
  if (kind === 'distance' || kind === 'path') return pathLength(points);
  if (kind === 'area') return planArea(points);
  return kind === 'angle' ? angle(points[0], points[1], points[2]) : dihedral(points);
}

/** Angles to a tenth of a degree. Lengths to four figures, and large ones to two decimals. */
export function formatMeasurement(value: number, unit: string): string {
  if (Number.isNaN(value)) return unit === '°' ? 'No angle' : 'The outline crosses itself';
  if (unit === '°') return `${Number(value.toFixed(1)).toFixed(1)}°`;
  const figures = Math.abs(value) >= 100 && Math.abs(value) < 1e15 ? value.toFixed(2) : value.toPrecision(4);
  return unit ? `${figures} ${unit}` : figures;
}

/** The images of some balls that are measured, in the file's units and in the world. Undefined without a periodic cell. */
function joinBalls(
  located: readonly Located[],
  layer: Measurable['layers'][number] | undefined,
): ({ positions: Vector[] } & Pick<Measured, 'points' | 'echo'>) | undefined {
  const wholes = located.flatMap(({ whole }) => whole ?? []);
  if (!layer?.cell || wholes.length < located.length) return undefined;
  const groups = wholes.map(({ molecule, position }) => ({
    places: Float64Array.from(position),
    molecules: [molecule],
  }));
  const positions = joinGroups(groups, layer.cell).map((place) => mapAxes((axis) => place[axis]));
  const drawn = located.map(({ moved, position }) => moved ?? position);
  const least = Math.min(...layer.cell.vectors.map((vector) => length(vector) || Infinity));
  const shifts = positions.map((position, at) => {
    const shift = subtract(subtract(position, positions[0]), subtract(drawn[at], drawn[0]));
    const inWorld = subtract(transformPoint(layer.transform, shift), transformPoint(layer.transform, ZERO));
    return length(shift) > least / 100 ? inWorld : ZERO;
  });
  const points = located.map(({ world }, at) => add(world, shifts[at]));
  const back = shifts.findLast((shift) => shift !== ZERO);
  return { positions, points, echo: back && points.map((point) => subtract(point, back)) };
}

/**
 * Measures balls where they are now. Within a layer that is in the file's own coordinates; between layers
 * it is as they have been moved and turned. Stretch never counts. Undefined while an id is being looked up.
 */
export function readMeasurement(
  balls: readonly BallRef[],
  scene: Measurable,
  kind = measurementKind(balls.length),
): Measured | 'absent' | undefined {
  const places = balls.map((ball) => placeOf(ball, scene, true));
  if (places.includes('absent')) return 'absent';
  const oneLayer = balls.every(({ layer }) => layer === balls[0].layer);
  const located: Located[] = [];
  const straight: Vector[] = [];
  const units = new Set<string>();
  let start: Vector | undefined;
  for (const [index, place] of places.entries()) {
    const layer = scene.layers.find(({ id }) => id === balls[index].layer);
    if (typeof place !== 'object' || !layer) return undefined;
    const { description } = layer.dataset;
    const unstretched: ObjectTransform = { ...layer.transform, stretch: axisScale(description) };
    const drawn = place.moved ?? place.position;
    start ??= drawn;
    straight.push(oneLayer ? trueOffset(description, start, drawn) : transformPoint(unstretched, drawn));
    located.push(place);
    units.add(layer.dataset.description.unit ?? '');
  }
  // Whoever picks balls in two copies means those very ones.
  const oneCopy = oneLayer && balls.every(({ copy }) => copy === balls[0].copy);
  const joined = oneCopy
    ? joinBalls(
        located,
        scene.layers.find(({ id }) => id === balls[0].layer),
      )
    : undefined;
  const { positions = straight, points = located.map(({ world }) => world), echo } = joined ?? {};
  const [value, straightValue] = [measure(positions, kind), measure(straight, kind)];
  const unit = unitOf(kind, units.size === 1 ? [...units][0] : '');
  const [valueText, straightText] = [value, straightValue].map((each) => formatMeasurement(each, unit));
  const direct = echo && valueText !== straightText ? straightValue : undefined;
  const text = direct === undefined ? valueText : `${valueText} (direct ${straightText})`;
  if (kind === 'area')
    return {
      value,
      unit,
      text,
      direct,
      points: [...points, points[0]],
      anchor: scale(points.reduce(add), 1 / points.length),
    };
  const isScan = ({ layer }: BallRef): boolean =>
    scene.layers.some(({ id, dataset }) => id === layer && dataset.description.kind === 'scan');
  const gradient =
    kind === 'distance' && balls.every(isScan) ? gradientOf(positions[0], positions[1]) : undefined;
  const middle = (points.length - 1) / 2;
  const anchor = scale(add(points[Math.floor(middle)], points[Math.ceil(middle)]), 0.5);
  return { value, unit, text, direct, points, echo, anchor, gradient };
}
