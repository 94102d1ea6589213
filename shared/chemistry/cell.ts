import type { Cell } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { add, cross, dot, scale, ZERO } from '../projection/vector.ts';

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

/** Replaces a step with the shortest that leads to an image of the same place. Says whether that differs. */
export type Unwrap = (step: Float64Array) => boolean;

export function createUnwrap(cell: Cell | undefined): Unwrap {
  if (!cell?.periodic.includes(true)) return () => false;
  const [a, b, c] = cell.vectors;
  // A two-dimensional cell has no third vector.
  const third = dot(c, c) > 0 ? c : cross(a, b);
  const volume = dot(a, cross(b, third));
  if (volume === 0) return () => false;
  const normals = [cross(b, third), cross(third, a), cross(a, b)];
  const duals = Float64Array.from(
    normals.flatMap((normal, axis) => (cell.periodic[axis] ? scale(normal, 1 / volume) : ZERO)),
  );
  const vectors = Float64Array.from(cell.vectors.flat());
  return (step) => {
    let wrapped = false;
    for (let at = 6; at >= 0; at -= 3) {
      const turns = step[0] * duals[at] + step[1] * duals[at + 1] + step[2] * duals[at + 2];
      if (Math.abs(turns) <= 0.5) continue;
      for (let axis = 0; axis < 3; axis++) step[axis] -= Math.round(turns) * vectors[at + axis];
      wrapped = true;
    }
    return wrapped;
  };
}
