import { mat3 } from 'gl-matrix';
import type { Vector } from '../projection/camera.ts';
import { mapAxes } from '../projection/vector.ts';

/** The turn and shift that bring some places closest to others: `rotation × (place - from) + to`. */
export interface Superposition {
  /** Column by column. */
  rotation: number[];
  from: Vector;
  to: Vector;
  /** The root mean square of the distances that are left. */
  rmsd: number;
}

/** The plain mean of places given as x, y and z in turn. */
export function centreOf(places: Float64Array): Vector {
  return mapAxes((axis) => {
    let sum = 0;
    for (let at = axis; at < places.length; at += 3) sum += places[at];
    return (3 * sum) / places.length;
  });
}

const SWEEPS = 12;

/** Of a symmetric matrix, which it changes, by Jacobi's rotations. Those also cope with equal eigenvalues. */
function leadingEigenvector(matrix: number[][]): number[] {
  const vectors = matrix.map((_, row) => matrix.map((_, column) => Number(row === column)));
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (let first = 0; first < matrix.length; first++)
      for (let second = first + 1; second < matrix.length; second++) {
        const angle =
          Math.atan2(2 * matrix[first][second], matrix[first][first] - matrix[second][second]) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const turn = (a: number, b: number): [number, number] => [cos * a + sin * b, cos * b - sin * a];
        for (const row of matrix) [row[first], row[second]] = turn(row[first], row[second]);
        for (const rows of [matrix, vectors])
          for (let at = 0; at < matrix.length; at++)
            [rows[first][at], rows[second][at]] = turn(rows[first][at], rows[second][at]);
      }
  const values = matrix.map((row, at) => row[at]);
  return vectors[values.indexOf(Math.max(...values))];
}

/** By Horn's unit quaternions (1987), which never mirror. Both lists have the same balls in the same order. */
export function superpose(moving: Float64Array, fixed: Float64Array): Superposition {
  const [from, to] = [centreOf(moving), centreOf(fixed)];
  const products = new Float64Array(9);
  for (let at = 0; at < moving.length; at += 3)
    for (let row = 0; row < 3; row++)
      for (let column = 0; column < 3; column++)
        products[3 * row + column] += (moving[at + row] - from[row]) * (fixed[at + column] - to[column]);
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = products;
  const [w, x, y, z] = leadingEigenvector([
    [xx + yy + zz, yz - zy, zx - xz, xy - yx],
    [yz - zy, xx - yy - zz, xy + yx, zx + xz],
    [zx - xz, xy + yx, yy - xx - zz, yz + zy],
    [xy - yx, zx + xz, yz + zy, zz - xx - yy],
  ]);
  const rotation = new Array<number>(9);
  mat3.fromQuat(rotation, [x, y, z, w]);
  let squares = 0;
  for (let at = 0; at < moving.length; at += 3)
    for (let row = 0; row < 3; row++) {
      let gap = to[row] - fixed[at + row];
      for (let column = 0; column < 3; column++)
        gap += rotation[3 * column + row] * (moving[at + column] - from[column]);
      squares += gap * gap;
    }
  return { rotation, from, to, rmsd: Math.sqrt((3 * squares) / moving.length) };
}
