import type { Lattice } from '../../chemistry/lattice.ts';
import type { Molecules } from '../../chemistry/periodic/molecules.ts';
import { followBonds } from '../../chemistry/periodic/whole.ts';
import type { Cell } from '../../data/frame.ts';

/** In the file's unit of length. A crystal's atom this near a face lies on it, whatever the file's rounding. */
export const ON_FACE = 0.005;

/** Calls back with each molecule's run in `order`. Without molecules, each ball is one. */
export function forEachMolecule(
  count: number,
  molecules: Molecules | undefined,
  visit: (start: number, end: number) => void,
): void {
  for (let start = 0, end = 1; start < count; start = end++) {
    if (molecules)
      while (end < count && molecules.roots[molecules.order[end]] === molecules.order[start]) end++;
    visit(start, end);
  }
}

const MEAN = new Float64Array(3);

/** Writes the fractions of the mean place of a run of balls. */
export function meanFractions(
  places: Float64Array,
  order: Uint32Array | undefined,
  start: number,
  end: number,
  lattice: Lattice,
  out: Float64Array,
): Float64Array {
  let x = 0;
  let y = 0;
  let z = 0;
  for (let next = start; next < end; next++) {
    const at = 3 * (order ? order[next] : next);
    x += places[at];
    y += places[at + 1];
    z += places[at + 2];
  }
  MEAN[0] = x / (end - start);
  MEAN[1] = y / (end - start);
  MEAN[2] = z / (end - start);
  return lattice.fractions(MEAN, out);
}

/** Joins broken molecules, each where most of its atoms are. Says whether there were any. */
export function makeWhole(
  places: Float64Array,
  molecules: Molecules,
  cell: Cell | undefined,
  lattice: Lattice,
): boolean {
  const { parents, order } = molecules;
  const before = places.slice();
  if (!followBonds(places, parents, order, cell)) return false;
  const [was, now] = [new Float64Array(3), new Float64Array(3)];
  function isUnmoved(start: number, end: number): boolean {
    for (let next = start + 1; next < end; next++)
      for (let at = 3 * order[next], axis = 0; axis < 3; axis++)
        if (places[at + axis] !== before[at + axis]) return false;
    return true;
  }
  forEachMolecule(order.length, molecules, (start, end) => {
    if (isUnmoved(start, end)) return;
    meanFractions(before, order, start, end, lattice, was);
    meanFractions(places, order, start, end, lattice, now);
    for (let axis = 0; axis < 3; axis++) now[axis] = Math.round(was[axis] - now[axis]);
    if (now[0] || now[1] || now[2])
      for (let next = start; next < end; next++)
        lattice.move(places, 3 * order[next], now[0], now[1], now[2]);
  });
  return true;
}

/** Brings the middle of each molecule into the cell. One within `slack` of a far face goes to the near one. */
export function wrap(
  places: Float64Array,
  molecules: Molecules | undefined,
  lattice: Lattice,
  slack: number,
): void {
  const margins = lattice.fractionsWithin(slack);
  const turns = new Float64Array(3);
  const order = molecules?.order;
  forEachMolecule(places.length / 3, molecules, (start, end) => {
    meanFractions(places, order, start, end, lattice, turns);
    for (let axis = 0; axis < 3; axis++) turns[axis] = -Math.floor(turns[axis] + margins[axis]);
    if (!(turns[0] || turns[1] || turns[2])) return;
    for (let next = start; next < end; next++)
      lattice.move(places, 3 * (order ? order[next] : next), turns[0], turns[1], turns[2]);
  });
}
