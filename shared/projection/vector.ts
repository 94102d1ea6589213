import type { Vector } from './camera.ts';

export const ZERO: Vector = [0, 0, 0];

/** Builds a vector axis by axis. */
export function mapAxes(value: (axis: 0 | 1 | 2) => number): Vector {
  return [value(0), value(1), value(2)];
}

export function add(a: Vector, b: Vector): Vector {
  return mapAxes((axis) => a[axis] + b[axis]);
}

export function subtract(a: Vector, b: Vector): Vector {
  return mapAxes((axis) => a[axis] - b[axis]);
}

export function scale(vector: Vector, factor: number): Vector {
  return mapAxes((axis) => vector[axis] * factor);
}

/** The point that lies `share` of the way from `a` to `b`. */
export function mix(a: Vector, b: Vector, share: number): Vector {
  return mapAxes((axis) => a[axis] + (b[axis] - a[axis]) * share);
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(vector: Vector): number {
  return Math.hypot(...vector);
}

export function distance(a: Vector, b: Vector): number {
  return length(subtract(a, b));
}

/** The zero vector stays as it is. */
export function normalise(vector: Vector): Vector {
  return scale(vector, 1 / (length(vector) || 1));
}
