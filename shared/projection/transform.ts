import { mat4 } from 'gl-matrix';
import type { ObjectTransform, Operator, Vector } from './camera.ts';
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

/** For a direction, which takes no shift. */
export function turnByOperator(operator: Operator, [x, y, z]: Vector): Vector {
  return mapAxes((row) => operator[4 * row] * x + operator[4 * row + 1] * y + operator[4 * row + 2] * z);
}

export function applyOperator(operator: Operator | undefined, point: Vector): Vector {
  return operator ? add(turnByOperator(operator, point), [operator[3], operator[7], operator[11]]) : point;
}

/** The inverse of a rotation is its transpose. */
export function undoOperator(operator: Operator | undefined, point: Vector): Vector {
  if (!operator) return point;
  const [x, y, z] = subtract(point, [operator[3], operator[7], operator[11]]);
  return mapAxes((column) => operator[column] * x + operator[4 + column] * y + operator[8 + column] * z);
}

/** From a file's coordinates to the world. */
export function transformPoint(
  { pivot, stretch, rotation, translation, operator }: ObjectTransform,
  point: Vector,
): Vector {
  const copied = applyOperator(operator, point);
  const stretched = mapAxes((axis) => (copied[axis] - pivot[axis]) * stretch[axis]);
  return add(applyMatrix(objectRotation(rotation), stretched), add(pivot, translation));
}

/** From the world to a file's coordinates, of no copy. An axis stretched to nothing gives the pivot's value. */
export function untransformPoint(
  { pivot, stretch, rotation, translation }: ObjectTransform,
  point: Vector,
): Vector {
  const stretched = unrotate(objectRotation(rotation), subtract(point, add(pivot, translation)));
  return mapAxes((axis) => pivot[axis] + (stretch[axis] === 0 ? 0 : stretched[axis] / stretch[axis]));
}
