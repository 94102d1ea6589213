import { vec3 } from 'gl-matrix';
import { COIL, HELIX, NUCLEIC, type Run, STRAND } from './runs.ts';

/** For each residue of a run: where the curve passes, its velocity there, and the way in which the ribbon is wide. */
export interface Guides {
  points: vec3[];
  tangents: vec3[];
  sides: vec3[];
}

/** How far a point moves towards the middle of its neighbours. Half way irons out a strand's pleats. */
const SMOOTHING = { [COIL]: 0.12, [HELIX]: 0, [STRAND]: 0.5, [NUCLEIC]: 0 };
/**
 * A tangent is this share of the step between a point's neighbours. A helix turns 100° a residue, and a cubic follows
 * such an arc with tangents of 4·tan(25°) radii, where that step is 2·sin(100°) radii across the helix's axis.
 */
const TENSION = { along: 0.5, roundHelix: 0.947, coil: 0.6 };

const create = (): vec3 => [0, 0, 0];

/** At right angles to the plane in which the chain bends, turned so that the ribbon never twists half round. */
function findSides(atoms: vec3[], bends: vec3[]): vec3[] {
  const step = create();
  const last = atoms.length - 1;
  let previous: vec3 = [0.36, 0.48, 0.8];
  return atoms.map((_, at) => {
    vec3.subtract(step, atoms[Math.min(last, at + 1)], atoms[Math.max(0, at - 1)]);
    const side = vec3.cross(create(), step, bends[Math.max(Math.min(at, last - 1), Math.min(1, last))]);
    if (vec3.squaredLength(side) < 1e-6) return previous;
    vec3.scale(side, side, (vec3.dot(side, previous) < 0 ? -1 : 1) / vec3.length(side));
    previous = side;
    return side;
  });
}

/** Needs one atom of each residue, so a ribbon is as good in a coarse model as in a full one. */
export function findGuides({ atoms: members, forms }: Run, positions: Float32Array): Guides {
  const atoms = members.map(
    (atom): vec3 => [positions[3 * atom], positions[3 * atom + 1], positions[3 * atom + 2]],
  );
  const last = atoms.length - 1;
  // From each atom to the middle of its neighbours. In a helix, that is straight towards the axis.
  const bends = atoms.map((atom, at) => {
    const bend = create();
    if (at === 0 || at === last) return bend;
    return vec3.subtract(bend, vec3.lerp(bend, atoms[at - 1], atoms[at + 1], 0.5), atom);
  });
  const points = atoms.map((atom, at) => vec3.scaleAndAdd(create(), atom, bends[at], SMOOTHING[forms[at]]));
  const axis = create();
  const tangents = points.map((_, at) => {
    if (last === 0) return [3, 0, 0] as vec3;
    const tangent = vec3.subtract(create(), points[Math.min(last, at + 1)], points[Math.max(0, at - 1)]);
    if (at === 0 || at === last) return tangent;
    if (forms[at] !== HELIX)
      return vec3.scale(tangent, tangent, forms[at] === COIL ? TENSION.coil : TENSION.along);
    const neighbour = forms[at + 1] === HELIX && at + 1 < last ? at + 1 : at - 1;
    vec3.normalize(axis, vec3.cross(axis, bends[at], bends[neighbour]));
    const rise = vec3.dot(tangent, axis) * (TENSION.along - TENSION.roundHelix);
    return vec3.scaleAndAdd(tangent, vec3.scale(tangent, tangent, TENSION.roundHelix), axis, rise);
  });
  const rough = findSides(atoms, bends);
  const sides = rough.map((side, at) => {
    if (forms[at] !== STRAND && forms[at] !== NUCLEIC) return side;
    const mean = vec3.copy(create(), side);
    for (const other of [at - 1, at + 1]) if (forms[other] === forms[at]) vec3.add(mean, mean, rough[other]);
    return vec3.normalize(mean, mean);
  });
  return { points, tangents, sides };
}
