import type { Description } from '../data/description.ts';
import { axisScale, trueOffset, type Units } from '../data/lengths.ts';
import type { ObjectTransform, Vector } from '../projection/camera.ts';
import { transformPoint } from '../projection/transform.ts';
import { add, cross, dot, length, scale, subtract } from '../projection/vector.ts';
import type { BallRef } from './records.ts';
import { type Gradient, gradientOf, pathLength, planArea } from './survey.ts';

export type MeasurementKind = 'distance' | 'angle' | 'dihedral' | 'path' | 'area';

/** What measuring needs of a scene. */
export interface Measurable {
  layers: readonly {
    id: string;
    transform: ObjectTransform;
    dataset: { description: Units & Partial<Pick<Description, 'kind'>> };
  }[];
  locate(ball: BallRef): { position: Vector; world: Vector } | 'absent' | undefined;
}

export interface Measured {
  /** NaN when the balls define no angle, or an outline crosses itself. */
  value: number;
  /** Empty when the file fixes no unit of length, or two layers disagree. */
  unit: string;
  text: string;
  /** Where the balls are drawn. */
  points: Vector[];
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
export function placeOf(ball: BallRef, scene: Measurable): ReturnType<Measurable['locate']> {
  const { position } = ball;
  const layer = scene.layers.find(({ id }) => id === ball.layer);
  return position && layer
    ? { position, world: transformPoint(layer.transform, position) }
    : scene.locate(ball);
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

/**
 * Measures balls where they are now. Within a layer that is in the file's own coordinates; between layers
 * it is as they have been moved and turned. Stretch never counts. Undefined while an id is being looked up.
 */
export function readMeasurement(
  balls: readonly BallRef[],
  scene: Measurable,
  kind = measurementKind(balls.length),
): Measured | 'absent' | undefined {
  const places = balls.map((ball) => placeOf(ball, scene));
  if (places.includes('absent')) return 'absent';
  const oneLayer = balls.every(({ layer }) => layer === balls[0].layer);
  const positions: Vector[] = [];
  const points: Vector[] = [];
  const units = new Set<string>();
  let start: Vector | undefined;
  for (const [index, place] of places.entries()) {
    const layer = scene.layers.find(({ id }) => id === balls[index].layer);
    if (typeof place !== 'object' || !layer) return undefined;
    const { description } = layer.dataset;
    const unstretched: ObjectTransform = { ...layer.transform, stretch: axisScale(description) };
    start ??= place.position;
    positions.push(
      oneLayer ? trueOffset(description, start, place.position) : transformPoint(unstretched, place.position),
    );
    points.push(place.world);
    units.add(layer.dataset.description.unit ?? '');
  }
  const value = measure(positions, kind);
  const unit = unitOf(kind, units.size === 1 ? [...units][0] : '');
  const text = formatMeasurement(value, unit);
  if (kind === 'area')
    return {
      value,
      unit,
      text,
      points: [...points, points[0]],
      anchor: scale(points.reduce(add), 1 / points.length),
    };
  const isScan = ({ layer }: BallRef): boolean =>
    scene.layers.some(({ id, dataset }) => id === layer && dataset.description.kind === 'scan');
  const gradient =
    kind === 'distance' && balls.every(isScan) ? gradientOf(positions[0], positions[1]) : undefined;
  const middle = (points.length - 1) / 2;
  const anchor = scale(add(points[Math.floor(middle)], points[Math.ceil(middle)]), 0.5);
  return { value, unit, text, points, anchor, gradient };
}
