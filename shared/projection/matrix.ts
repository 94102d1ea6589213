import type { Vector } from './camera.ts';
import { mapAxes } from './vector.ts';

/** 4×4, column by column as in gl-matrix and WebGL, but in float64. */
export type Matrix = Float64Array;

export function createMatrix(): Matrix {
  return Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
}

export function applyMatrix(matrix: Matrix, [x, y, z]: Vector): Vector {
  return mapAxes((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
}

/** Undoes a matrix that holds a rotation alone. */
export function unrotate(rotation: Matrix, [x, y, z]: Vector): Vector {
  return mapAxes((axis) => rotation[4 * axis] * x + rotation[4 * axis + 1] * y + rotation[4 * axis + 2] * z);
}
