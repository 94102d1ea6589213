import { pairs, sum } from 'd3-array';
import type { Vector } from '../projection/camera.ts';
import { distance, subtract } from '../projection/vector.ts';

/** A line as a surveyor reads it, where z is up. */
export interface Gradient {
  horizontal: number;
  /** Of the second point above the first. */
  height: number;
  /** In degrees, and negative downhill. */
  slope: number;
}

export function gradientOf(from: Vector, to: Vector): Gradient {
  const [east, north, height] = subtract(to, from);
  const horizontal = Math.hypot(east, north);
  return { horizontal, height, slope: (Math.atan2(height, horizontal) * 180) / Math.PI };
}

/** Along straight lines in space. */
export function pathLength(points: readonly Vector[]): number {
  return sum(pairs(points, distance));
}

/** Twice the area of a triangle seen from above, and negative where it runs clockwise. */
function turnOf(corner: Vector, from: Vector, to: Vector): number {
  return (from[0] - corner[0]) * (to[1] - corner[1]) - (from[1] - corner[1]) * (to[0] - corner[0]);
}

/** Within a closed outline seen from above. NaN where it crosses itself, since its loops would cancel out. */
export function planArea(points: readonly Vector[]): number {
  const sides = pairs([...points, points[0]]);
  const straddles = ([from, to]: [Vector, Vector], [start, end]: [Vector, Vector]): boolean =>
    turnOf(from, to, start) * turnOf(from, to, end) < 0;
  if (sides.some((side) => sides.some((other) => straddles(side, other) && straddles(other, side))))
    return Number.NaN;
  return Math.abs(sum(sides, ([from, to]) => turnOf(points[0], from, to))) / 2;
}
