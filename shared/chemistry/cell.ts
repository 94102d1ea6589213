import type { Cell } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { add, dot, scale, subtract } from '../projection/vector.ts';

/** A little over, so that of two images equally near, the one that the file has stays. */
const HALF = 0.5 + 1e-6;

/** Bit n of a corner's index adds the cell's vector n. */
export function cellCorners({ origin, vectors }: Cell): Vector[] {
  return Array.from({ length: 8 }, (_, corner) =>
    vectors.reduce((sum, vector, axis) => ((corner >> axis) & 1 ? add(sum, vector) : sum), origin),
  );
}

/** The twelve edges between corners numbered as above. */
export function edgesOf(corners: readonly Vector[]): [Vector, Vector][] {
  return corners.flatMap((start, corner) =>
    [1, 2, 4].filter((bit) => !(corner & bit)).map((bit): [Vector, Vector] => [start, corners[corner | bit]]),
  );
}

export function isPeriodic(cell: Cell | undefined): cell is Cell {
  return cell?.periodic.includes(true) === true;
}

/** The sums of at most one of each vector, forwards or back. Of two opposite ones, only one is listed. */
function combinations(vectors: readonly Vector[]): Vector[] {
  const sums: Vector[] = [];
  for (const vector of vectors)
    sums.push(vector, ...sums.flatMap((sum) => [add(vector, sum), subtract(vector, sum)]));
  return sums;
}

/** Shortens a skewed cell's vectors until its neighbours are all among their combinations (Minkowski's reduction). */
function shortestVectors({ vectors, periodic }: Cell): Vector[] {
  const basis = vectors.filter((vector, axis) => periodic[axis] && dot(vector, vector) > 0);
  const negligible = 1e-12 * Math.max(...basis.map((vector) => dot(vector, vector)));
  for (let at = 0; at < basis.length; at++) {
    const others = combinations(basis.toSpliced(at, 1)).filter((other) => dot(other, other) > negligible);
    const along = others.find((other) => Math.abs(dot(basis[at], other)) > HALF * dot(other, other));
    if (!along) continue;
    basis[at] = subtract(basis[at], scale(along, Math.round(dot(basis[at], along) / dot(along, along))));
    at = -1;
  }
  return combinations(basis).filter((vector) => dot(vector, vector) > negligible);
}

/** Replaces a step with the shortest that leads to an image of the same place. Says whether that differs. */
export type Unwrap = (step: Float64Array) => boolean;

/** Exact at any angles, where rounding each fraction of the cell would not be. */
export function createUnwrap(cell: Cell | undefined): Unwrap {
  if (!isPeriodic(cell)) return () => false;
  const neighbours = shortestVectors(cell);
  const vectors = Float64Array.from(neighbours.flat());
  const duals = Float64Array.from(neighbours.flatMap((vector) => scale(vector, 1 / dot(vector, vector))));
  const surelyShortest = Math.min(...neighbours.map((vector) => dot(vector, vector))) / 4;
  return (step) => {
    if (step[0] * step[0] + step[1] * step[1] + step[2] * step[2] <= surelyShortest) return false;
    let wrapped = false;
    for (let at = 0; at < vectors.length; at += 3) {
      const turns = step[0] * duals[at] + step[1] * duals[at + 1] + step[2] * duals[at + 2];
      if (!(Math.abs(turns) > HALF)) continue;
      for (let axis = 0; axis < 3; axis++) step[axis] -= Math.round(turns) * vectors[at + axis];
      wrapped = true;
      at = -3;
    }
    return wrapped;
  };
}
