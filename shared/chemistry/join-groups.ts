import type { Cell } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { add, mapAxes, scale, subtract, ZERO } from '../projection/vector.ts';
import { createUnwrap, isPeriodic } from './cell.ts';

/** Balls whose molecules are whole, though each molecule may lie in any image of the cell. */
export interface JoinedGroup {
  /** x, y and z in turn. */
  places: Float64Array;
  /** For each ball, a number that it shares with the rest of its molecule. */
  molecules: ArrayLike<number>;
}

/** For each molecule: the sums of x, y and z over its balls in the group, and their count. */
function sumByMolecule({ places, molecules }: JoinedGroup): Map<number, number[]> {
  const sums = new Map<number, number[]>();
  for (let ball = 0; ball < molecules.length; ball++) {
    const sum = sums.get(molecules[ball]) ?? [0, 0, 0, 0];
    for (let axis = 0; axis < 3; axis++) sum[axis] += places[3 * ball + axis];
    if (sum[3]++ === 0) sums.set(molecules[ball], sum);
  }
  return sums;
}

/**
 * The rule by which everything is measured in a periodic cell. Each molecule of a group takes the image nearest to
 * those before it, and each group the image nearest to the last group, unless it shares a molecule with an earlier one.
 */
export function joinGroups(groups: readonly JoinedGroup[], cell: Cell | undefined): Float64Array[] {
  if (!isPeriodic(cell)) return groups.map(({ places }) => places);
  const [unwrap, step] = [createUnwrap(cell), new Float64Array(3)];
  function shiftTowards(place: Vector, target: Vector | undefined): Vector {
    const direct = subtract(place, target ?? place);
    step.set(direct);
    return unwrap(step) ? mapAxes((axis) => step[axis] - direct[axis]) : ZERO;
  }
  const settled = new Map<number, Vector>();
  let lastCentre: Vector | undefined;
  return groups.map((group) => {
    const shifts = new Map<number, Vector>();
    let [total, count] = [ZERO, 0];
    for (const [molecule, [x, y, z, size]] of sumByMolecule(group)) {
      const own = scale([x, y, z], 1 / size);
      const shift = shiftTowards(own, count > 0 ? scale(total, 1 / count) : undefined);
      shifts.set(molecule, shift);
      total = add(total, scale(add(own, shift), size));
      count += size;
    }
    if (count === 0) return group.places;
    const centre = scale(total, 1 / count);
    const [shared, ownShift = ZERO] = [...shifts].find(([molecule]) => settled.has(molecule)) ?? [-1];
    const earlierShift = settled.get(shared);
    const move = earlierShift ? subtract(earlierShift, ownShift) : shiftTowards(centre, lastCentre);
    for (const [molecule, shift] of shifts) settled.set(molecule, add(shift, move));
    lastCentre = add(centre, move);
    return group.places.map(
      (value, at) => value + (settled.get(group.molecules[Math.floor(at / 3)]) ?? ZERO)[at % 3],
    );
  });
}
