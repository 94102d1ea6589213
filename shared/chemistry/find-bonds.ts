import type { Steps } from '../async/steps.ts';
import type { FrameSummary } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import { findColumn } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import { buildGrid, inParts } from './atom-grid.ts';
import { findElement } from './elements.ts';

/** Ångströms by which a bond may exceed the sum of its covalent radii. */
export const TOLERANCE = 0.4;
/** Nearer atoms are two guesses at one atom. */
const SHORTEST = 0.4;
/** No real matter packs more into a grid cell. Ignoring the rest keeps a heap of coincident atoms linear. */
const MOST_IN_CELL = 32;
const MOST_BONDS_PER_ATOM = 8;
const ATOMS_PER_STEP = 16_384;
/** The grid suits all but this share of the atoms, so that a few large ions do not slow the search for the rest. */
const LARGE_SHARE = 0.02;

export interface Atoms {
  /** x, y, z triples in ångströms. */
  positions: Float32Array;
  elements: Column;
  alternateLocations?: Column;
  /** Whether metals may be ions, which lie well within their covalent radii of each other and are not bonded. */
  ionic?: boolean;
  /** Those on a cell's face come without the anions beside it, so every metal then counts as an ion. */
  onFace?: boolean;
}

/** Numbers each distinct alternate location from 1; 0 is an atom that all of them share. */
export function numberLocations({ positions, alternateLocations }: Atoms): Uint32Array {
  const locations = new Uint32Array(positions.length / 3);
  let seen = 0;
  if (alternateLocations)
    mapClasses(alternateLocations, locations, (label) => (/^[\s.?]*$/.test(label) ? 0 : ++seen));
  return locations;
}

const HYDROGEN = 1;
const METAL = 2;
const ANION = 4;

function chemistryOf(symbol: string): number {
  const element = findElement(symbol);
  if (!element || element === findElement('C')) return 0;
  return element.metal ? METAL : element.covalent === findElement('H')?.covalent ? HYDROGEN : ANION;
}

/** Whether a frame has the anions to oxidise its metals, beyond what its hydrogens take. Carbon is none. */
export function isIonic(frame: FrameSummary, { roles }: Description): boolean {
  let charge = 0;
  for (const { label, count } of findColumn(frame, roles.element)?.classes ?? []) {
    if (chemistryOf(label) === ANION) charge -= 2 * count;
    else if (chemistryOf(label)) charge += count;
  }
  return charge <= 0;
}

/** A metal beside an anion is an ion. Those of a carbonyl, or within a particle on an oxide, keep their bonds. */
function withoutBondsOfIons(pairs: Uint32Array, chemistry: Uint32Array, onFace = false): Uint32Array {
  const isIon = new Uint8Array(chemistry.length).fill(Number(onFace));
  for (let end = 0; end < pairs.length; end++)
    if (chemistry[pairs[end ^ 1]] === ANION && chemistry[pairs[end]] === METAL) isIon[pairs[end]] = 1;
  if (!isIon.includes(1)) return pairs;
  let kept = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const first = pairs[at];
    const second = pairs[at + 1];
    if ((chemistry[first] & chemistry[second]) === METAL && (isIon[first] || isIon[second])) continue;
    pairs[kept++] = first;
    pairs[kept++] = second;
  }
  return pairs.subarray(0, kept);
}

/** The largest radius, once the largest few are left out. */
function commonRadius(radii: Float32Array): number {
  const stride = 2 * (radii.length >> 13) + 1;
  const sample = Float32Array.from(
    { length: Math.ceil(radii.length / stride) },
    (_, at) => radii[at * stride] || 0,
  );
  return sample.sort()[Math.ceil((sample.length - 1) * (1 - LARGE_SHARE))];
}

/** x, y, z and the atom's half of the longest bond, in the grid's order. */
function* sortAtoms(positions: Float32Array, radii: Float32Array, order: Uint32Array): Steps<Float32Array> {
  const sorted = new Float32Array(4 * order.length);
  yield* inParts(order.length, (first, end) => {
    for (let place = first; place < end; place++) {
      for (let axis = 0; axis < 3; axis++) sorted[4 * place + axis] = positions[3 * order[place] + axis];
      sorted[4 * place + 3] = radii[order[place]] + TOLERANCE / 2;
    }
  });
  return sorted;
}

/** Pairs of atoms within their covalent radii. Periodic images are not searched, so no bond spans a box. */
export function* findBonds(atoms: Atoms): Steps<Uint32Array> {
  const { positions, elements, ionic } = atoms;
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
  const common = commonRadius(radii) || Math.fround(largest);
  const commonHalf = Math.fround(common + TOLERANCE / 2);
  const cellsToReach = (half: number): number => Math.ceil(half / commonHalf);
  const least = 2 * cellsToReach(largest + TOLERANCE) + 1;
  const { order, starts, row, sheet } = yield* buildGrid(positions, 2 * commonHalf, least);
  const size = starts.length - 2;
  const sorted = yield* sortAtoms(positions, radii, order);
  let pairs = new Uint32Array(2 * count + 2);
  let filled = 0;

  /** A pair with a large atom is met from the larger of the two, or from the later of two alike. */
  function bond(place: number, near: number): void {
    const own = sorted[4 * place + 3];
    const other = sorted[4 * near + 3];
    if (other > commonHalf && (other > own || (other === own && near > place))) return;
    const first = order[place];
    const second = order[near];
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
  }

  function searchAtoms(place: number, first: number, end: number): void {
    for (let near = first; near < end; near++) {
      const x = sorted[4 * place] - sorted[4 * near];
      const y = sorted[4 * place + 1] - sorted[4 * near + 1];
      const z = sorted[4 * place + 2] - sorted[4 * near + 2];
      const longest = sorted[4 * place + 3] + sorted[4 * near + 3];
      const squared = x * x + y * y + z * z;
      if (squared <= longest * longest && squared > SHORTEST * SHORTEST) bond(place, near);
    }
  }

  /** Cells side by side along x, whose atoms follow one another. */
  function searchCells(place: number, first: number, length: number): void {
    if (first >= 0 && first + length <= size && starts[first + length] - starts[first] <= MOST_IN_CELL) {
      searchAtoms(place, starts[first], starts[first + length]);
      return;
    }
    for (let step = 0; step < length; step++) {
      const cell = (first + step + size) % size;
      searchAtoms(place, starts[cell], Math.min(starts[cell + 1], starts[cell] + MOST_IN_CELL));
    }
  }

  function searchAllRound(place: number, cell: number): void {
    const span = cellsToReach(sorted[4 * place + 3]);
    for (let z = -span; z <= span; z++)
      for (let y = -span; y <= span; y++) searchCells(place, cell + z * sheet + y * row - span, 2 * span + 1);
  }

  /** Meets half of the neighbouring cells, so that each pair of cells meets once. */
  function searchAhead(place: number, cell: number, end: number): void {
    searchAtoms(place, place + 1, end);
    searchCells(place, cell + 1, 1);
    searchCells(place, cell + row - 1, 3);
    for (let y = -1; y <= 1; y++) searchCells(place, cell + sheet + y * row - 1, 3);
  }

  /** Gives the cell to go on from. */
  function searchFrom(first: number): number {
    let cell = first;
    for (; cell < size && starts[cell] - starts[first] < ATOMS_PER_STEP; cell++) {
      const end = Math.min(starts[cell + 1], starts[cell] + MOST_IN_CELL);
      for (let place = starts[cell]; place < end; place++) {
        if (sorted[4 * place + 3] > commonHalf) searchAllRound(place, cell);
        else searchAhead(place, cell, end);
      }
    }
    return cell;
  }

  for (let cell = 0; cell < size; cell = searchFrom(cell)) yield;
  const found = pairs.slice(0, filled);
  return ionic && chemistry.includes(METAL) ? withoutBondsOfIons(found, chemistry, atoms.onFace) : found;
}
