import type { Column } from '../balls/frame.ts';
import { mapClasses } from './classes.ts';
import { findElement } from './elements.ts';

/** Long work that yields now and then, so that its caller can let other things run. */
export type Steps<Result> = Generator<void, Result>;

/** Ångströms by which a bond may exceed the sum of its covalent radii. */
const TOLERANCE = 0.4;
/** Nearer atoms are two guesses at one atom. */
const SHORTEST = 0.4;
/** No real matter packs more into a grid cell. Ignoring the rest keeps a heap of coincident atoms linear. */
const MOST_IN_CELL = 32;
const MOST_BONDS_PER_ATOM = 8;
const ATOMS_PER_STEP = 8192;

interface Grid {
  /** Atoms in the order of their cells. */
  order: Uint32Array;
  /** Where each cell's atoms start in `order`. */
  starts: Uint32Array;
  /** From a cell to itself and to half of its neighbours, so that each pair of cells meets once. */
  neighbours: number[];
}

/** Cells wrap round, so the grid's size follows the number of atoms however far apart they lie. */
function* buildGrid(positions: Float32Array, reach: number): Steps<Grid> {
  const count = positions.length / 3;
  const [min, max] = [new Float64Array(3).fill(Infinity), new Float64Array(3).fill(-Infinity)];
  for (let axis = 0; axis < 3; axis++) {
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < min[axis]) min[axis] = positions[at];
      if (positions[at] > max[axis]) max[axis] = positions[at];
    }
    yield;
  }
  const sides = [0, 1, 2].map((axis) => Math.min(2 ** 20, Math.floor((max[axis] - min[axis]) / reach) + 3));
  while (sides[0] * sides[1] * sides[2] > 2 * count + 64) {
    const longest = sides.indexOf(Math.max(...sides));
    sides[longest] = Math.max(3, Math.floor(sides[longest] * 0.8));
  }
  const [row, sheet, size] = [sides[0], sides[0] * sides[1], sides[0] * sides[1] * sides[2]];
  const cells = new Uint32Array(count);
  const starts = new Uint32Array(size + 2);
  for (let atom = 0; atom < count; atom++) {
    const x = Math.floor((positions[3 * atom] - min[0]) / reach);
    const y = Math.floor((positions[3 * atom + 1] - min[1]) / reach);
    const z = Math.floor((positions[3 * atom + 2] - min[2]) / reach);
    const cell = x + y * row + z * sheet;
    cells[atom] = cell < size ? cell : cell % size;
    starts[cells[atom] + 2]++;
    if (atom % (16 * ATOMS_PER_STEP) === 0) yield;
  }
  for (let cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  yield;
  const order = new Uint32Array(count);
  for (let atom = 0; atom < count; atom++) order[starts[cells[atom] + 1]++] = atom;
  const rows = [row, sheet - row, sheet, sheet + row];
  return { order, starts, neighbours: [0, 1, ...rows.flatMap((middle) => [middle - 1, middle, middle + 1])] };
}

export interface Atoms {
  /** x, y, z triples in ångströms. */
  positions: Float32Array;
  elements: Column;
  alternateLocations?: Column;
}

/** Numbers each distinct alternate location from 1; 0 is an atom that all of them share. */
function numberLocations({ positions, alternateLocations }: Atoms): Uint32Array {
  const locations = new Uint32Array(positions.length / 3);
  let seen = 0;
  if (alternateLocations)
    mapClasses(alternateLocations, locations, (label) => (/^[\s.?]*$/.test(label) ? 0 : ++seen));
  return locations;
}

const HYDROGEN = 1;
const METAL = 2;

function chemistryOf(symbol: string): number {
  const element = findElement(symbol);
  return element?.metal ? METAL : element?.covalent === findElement('H')?.covalent ? HYDROGEN : 0;
}

/** Pairs of atoms within their covalent radii. Periodic images are not searched, so no bond spans a box. */
export function* findBonds(atoms: Atoms): Steps<Uint32Array> {
  const { positions, elements } = atoms;
  const count = positions.length / 3;
  const radii = new Float32Array(count);
  const chemistry = new Uint32Array(count);
  let largest = 0;
  mapClasses(elements, radii, (symbol) => {
    const radius = findElement(symbol)?.covalent;
    largest = Math.max(largest, radius ?? 0);
    return radius ?? Number.NaN;
  });
  if (largest === 0 || count < 2) return new Uint32Array();
  yield;
  mapClasses(elements, chemistry, chemistryOf);
  const locations = numberLocations(atoms);
  const { order, starts, neighbours } = yield* buildGrid(positions, 2 * largest + TOLERANCE);
  const size = starts.length - 2;
  const sorted = new Float32Array(4 * count);
  for (let place = 0; place < count; place++) {
    for (let axis = 0; axis < 3; axis++) sorted[4 * place + axis] = positions[3 * order[place] + axis];
    sorted[4 * place + 3] = radii[order[place]] + TOLERANCE / 2;
    if (place % (8 * ATOMS_PER_STEP) === 0) yield;
  }
  let pairs = new Uint32Array(2 * count + 2);
  let filled = 0;

  const bond = (first: number, second: number): void => {
    if (locations[first] && locations[second] && locations[first] !== locations[second]) return;
    if ((chemistry[first] | chemistry[second]) === (HYDROGEN | METAL)) return;
    if (filled === 2 * MOST_BONDS_PER_ATOM * count) return;
    if (filled === pairs.length) {
      const grown = new Uint32Array(2 * filled);
      grown.set(pairs);
      pairs = grown;
    }
    pairs[filled++] = first;
    pairs[filled++] = second;
  };

  const searchCell = (cell: number): void => {
    const end = Math.min(starts[cell + 1], starts[cell] + MOST_IN_CELL);
    for (const offset of neighbours) {
      const other = cell + offset < size ? cell + offset : cell + offset - size;
      const otherEnd = Math.min(starts[other + 1], starts[other] + MOST_IN_CELL);
      for (let near = starts[other]; near < otherEnd; near++) {
        for (let place = offset === 0 ? near + 1 : starts[cell]; place < end; place++) {
          const x = sorted[4 * place] - sorted[4 * near];
          const y = sorted[4 * place + 1] - sorted[4 * near + 1];
          const z = sorted[4 * place + 2] - sorted[4 * near + 2];
          const longest = sorted[4 * place + 3] + sorted[4 * near + 3];
          const squared = x * x + y * y + z * z;
          if (squared <= longest * longest && squared > SHORTEST * SHORTEST) bond(order[place], order[near]);
        }
      }
    }
  };

  for (let cell = 0, pause = 0; cell < size; cell++) {
    if (starts[cell + 1] > starts[cell]) searchCell(cell);
    if (starts[cell] < pause) continue;
    pause += ATOMS_PER_STEP;
    yield;
  }
  return pairs.slice(0, filled);
}
