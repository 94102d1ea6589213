import { mat4 } from 'gl-matrix';
import type { ObjectTransform, Vector } from './camera.ts';
import { applyMatrix, createMatrix, type Matrix, unrotate } from './matrix.ts';
import { add, mapAxes, subtract, ZERO } from './vector.ts';

export const IDENTITY_TRANSFORM: ObjectTransform = {
  pivot: ZERO,
  stretch: [1, 1, 1],
  rotation: ZERO,
  translation: ZERO,
};

/** Turns about x, then y, then z. */
export function objectRotation(rotation: Vector, out: Matrix = createMatrix()): Matrix {
  mat4.fromZRotation(out, rotation[2]);
  mat4.rotateY(out, out, rotation[1]);
  mat4.rotateX(out, out, rotation[0]);
  return out;
}

/** From a file's coordinates to the world. */
export function transformPoint(
  { pivot, stretch, rotation, translation }: ObjectTransform,
  point: Vector,
): Vector {
  const stretched = mapAxes((axis) => (point[axis] - pivot[axis]) * stretch[axis]);
  return add(applyMatrix(objectRotation(rotation), stretched), add(pivot, translation));
}

/** From the world to a file's coordinates. An axis stretched to nothing gives the pivot's value. */
export function untransformPoint(
  { pivot, stretch, rotation, translation }: ObjectTransform,
  point: Vector,
): Vector {
  const stretched = unrotate(objectRotation(rotation), subtract(point, add(pivot, translation)));
  return mapAxes((axis) => pivot[axis] + (stretch[axis] === 0 ? 0 : stretched[axis] / stretch[axis]));
}
