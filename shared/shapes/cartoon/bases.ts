import type { Vector } from '../../projection/camera.ts';
import { add, cross, normalise, scale, subtract, ZERO } from '../../projection/vector.ts';
import type { MeshLinks } from '../shape.ts';

/**
 * The outlines of a plate from its top to its bottom: how far each lies outside the ring's atoms and above them, in
 * radii of a coil. Its normals point the same way.
 */
const OUTLINES = [
  [0, 1],
  [1, 0],
  [0, -1],
];

/** A plate with a rounded edge for each ring of members. Its vertices are the outlines, then the middle of each face. */
export function linkBases(rings: readonly number[][]): MeshLinks {
  const members: number[] = [];
  const triangles: number[] = [];
  for (const ring of rings) {
    const { length } = ring;
    const first = members.length;
    const [top, bottom] = [first + 3 * length, first + 3 * length + 1];
    for (let corner = 0; corner < length; corner++) {
      const [here, next] = [first + corner, first + ((corner + 1) % length)];
      triangles.push(top, here, next, bottom, next + 2 * length, here + 2 * length);
      for (const drop of [0, length])
        triangles.push(
          ...[here, here + length, next + length, here, next + length, next].map((at) => at + drop),
        );
    }
    members.push(...ring, ...ring, ...ring, ring[0], ring[0]);
  }
  return {
    members: Uint32Array.from(members),
    triangles: Uint32Array.from(triangles),
    surface(atoms, radius) {
      const [positions, normals] = [
        new Float32Array(3 * members.length),
        new Float32Array(3 * members.length),
      ];
      let filled = 0;
      function put(place: Vector, normal: Vector): void {
        positions.set(add(place, scale(normal, radius)), filled);
        normals.set(normal, filled);
        filled += 3;
      }
      for (const ring of rings) {
        const corners = ring.map(
          (atom): Vector => [atoms[3 * atom], atoms[3 * atom + 1], atoms[3 * atom + 2]],
        );
        const middle = scale(corners.reduce(add), 1 / ring.length);
        const around = (at: number): Vector => subtract(corners[(at + ring.length) % ring.length], middle);
        const up = normalise(
          corners.reduce((sum, _, at) => add(sum, cross(around(at), around(at + 1))), ZERO),
        );
        const outwards = corners.map((_, at) =>
          normalise(cross(subtract(around(at + 1), around(at - 1)), up)),
        );
        for (const [outside, above] of OUTLINES)
          for (const [at, corner] of corners.entries())
            put(corner, add(scale(outwards[at], outside), scale(up, above)));
        put(middle, up);
        put(middle, scale(up, -1));
      }
      return { positions, normals };
    },
  };
}
