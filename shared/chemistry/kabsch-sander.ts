import type { Steps } from '../async/steps.ts';
import { countUp } from '../data/columns.ts';
import { buildGrid } from './atom-grid.ts';
import type { Unwrap } from './cell.ts';

// The method is that of Kabsch and Sander, "Dictionary of protein secondary structure", Biopolymers 22 (1983).

/** Where each atom's x stands among a residue's twelve numbers. */
const [N, CA, C, O] = [0, 3, 6, 9];
const [HELIX, STRAND] = [1, 2];
/** In ångströms: the longest peptide bond, and the farthest apart that bonded residues' alpha carbons lie. */
const PEPTIDE_BOND = 2.5;
const REACH = 9;
/** The partial charges' product in kcal Å/mol, and the energy in kcal/mol under which there is a bond. */
const COUPLING = 0.42 * 0.2 * 332;
const BONDED = -0.5;
const RESIDUES_PER_STEP = 1024;

function gap(from: Float64Array, first: number, to: Float64Array, second: number): number {
  const x = from[first] - to[second];
  const y = from[first + 1] - to[second + 1];
  const z = from[first + 2] - to[second + 2];
  return Math.sqrt(x * x + y * y + z * z);
}

/** Makes each chain whole across a periodic wall, and gives each residue the number of its unbroken stretch. */
function* joinChains(atoms: Float64Array, unwrap: Unwrap): Steps<Uint32Array> {
  const stretches = new Uint32Array(atoms.length / 12);
  const step = new Float64Array(3);
  function bringBeside(atom: number, anchor: number): boolean {
    for (let axis = 0; axis < 3; axis++) step[axis] = atoms[atom + axis] - atoms[anchor + axis];
    unwrap(step);
    if (!(step[0] ** 2 + step[1] ** 2 + step[2] ** 2 <= PEPTIDE_BOND ** 2)) return false;
    for (let axis = 0; axis < 3; axis++) atoms[atom + axis] = atoms[anchor + axis] + step[axis];
    return true;
  }
  for (let residue = 0, at = 0; residue < stretches.length; residue++, at += 12) {
    if (residue % RESIDUES_PER_STEP === 0) yield;
    const joined = residue > 0 && bringBeside(at + N, at - 12 + C);
    for (const atom of [CA, C, O]) bringBeside(at + atom, at + atom - 3);
    stretches[residue] = joined ? stretches[residue - 1] : residue;
  }
  return stretches;
}

/** For each residue, the two whose C=O its N–H bonds to most strongly, or -1. */
function* findAcceptors(
  atoms: Float64Array,
  prolines: Uint8Array,
  stretches: Uint32Array,
): Steps<Int32Array> {
  const count = prolines.length;
  const acceptors = new Int32Array(2 * count).fill(-1);
  const placed = countUp(count).filter((residue) => !Number.isNaN(atoms[12 * residue + CA]));
  const centres = new Float32Array(3 * placed.length).map(
    (_, at) => atoms[12 * placed[(at / 3) | 0] + CA + (at % 3)],
  );
  if (placed.length === 0) return acceptors;
  const { order, starts, row, sheet } = yield* buildGrid(centres, REACH, 3);
  const size = starts.length - 2;
  const hydrogen = new Float64Array(3);
  for (let cell = 0, done = 0; cell < size; cell++) {
    for (let own = starts[cell]; own < starts[cell + 1]; own++) {
      if (++done % RESIDUES_PER_STEP === 0) yield;
      const donor = placed[order[own]];
      const at = 12 * donor;
      if (prolines[donor] || stretches[donor] === donor) continue;
      // The hydrogen lies 1 Å from the nitrogen, opposite to the oxygen before it.
      const carbonyl = gap(atoms, at - 12 + C, atoms, at - 12 + O);
      for (let axis = 0; axis < 3; axis++)
        hydrogen[axis] =
          atoms[at + N + axis] + (atoms[at - 12 + C + axis] - atoms[at - 12 + O + axis]) / carbonyl;
      let [best, second] = [BONDED, BONDED];
      for (let side = 0; side < 27; side++) {
        const offset = (side % 3) - 1 + ((((side / 3) % 3) | 0) - 1) * row + (((side / 9) | 0) - 1) * sheet;
        const near = (cell + offset + size) % size;
        for (let other = starts[near]; other < starts[near + 1]; other++) {
          const acceptor = placed[order[other]];
          const to = 12 * acceptor;
          if (acceptor === donor || acceptor === donor - 1 || gap(atoms, at + CA, atoms, to + CA) >= REACH)
            continue;
          const attraction = 1 / gap(atoms, to + O, hydrogen, 0) + 1 / gap(atoms, to + C, atoms, at + N);
          const repulsion = 1 / gap(atoms, to + O, atoms, at + N) + 1 / gap(atoms, to + C, hydrogen, 0);
          const energy = COUPLING * (repulsion - attraction);
          if (!(energy < second)) continue;
          acceptors[2 * donor + 1] = energy < best ? acceptors[2 * donor] : acceptor;
          if (energy < best) acceptors[2 * donor] = acceptor;
          [best, second] = [Math.min(best, energy), Math.max(best, energy)];
        }
      }
    }
  }
  return acceptors;
}

/** Whether the first residue's C=O bonds to the second's N–H. */
type Bonds = (acceptor: number, donor: number) => boolean;
type Unbroken = (first: number, last: number) => boolean;

/** A bridge of residues `first` and `second`, with 1 where their strands run the same way and else -1. */
type Bridge = readonly [first: number, second: number, direction: number];

function* findBridges(acceptors: Int32Array, bonds: Bonds, unbroken: Unbroken): Steps<Bridge[]> {
  const bridges: Bridge[] = [];
  for (let own = 1; 2 * (own + 1) < acceptors.length; own++) {
    if (own % RESIDUES_PER_STEP === 0) yield;
    let farthest = -1;
    for (let at = 2 * own; at < 2 * own + 4; at++) farthest = Math.max(farthest, acceptors[at]);
    if (farthest < own + 2 || !unbroken(own - 1, own + 1)) continue;
    // In every kind of bridge, this residue or the next gives a hydrogen to its partner or the one before that.
    const given = [...acceptors.subarray(2 * own, 2 * own + 4)];
    for (const other of new Set(given.flatMap((acceptor) => [acceptor, acceptor + 1]))) {
      if (other < own + 3 || !unbroken(other - 1, other + 1)) continue;
      if (
        (bonds(own - 1, other) && bonds(other, own + 1)) ||
        (bonds(other - 1, own) && bonds(own, other + 1))
      )
        bridges.push([own, other, 1]);
      else if (
        (bonds(own, other) && bonds(other, own)) ||
        (bonds(own - 1, other + 1) && bonds(other - 1, own + 1))
      )
        bridges.push([own, other, -1]);
    }
  }
  return bridges;
}

/** Two bridges are one ladder across a bulge of at most one residue on one strand and four on the other. */
function markStrands(bridges: Bridge[], unbroken: Unbroken, structures: Uint8Array): void {
  for (const [place, [first, second, direction]] of bridges.entries()) {
    structures[first] = structures[second] = STRAND;
    for (let later = place + 1; later < bridges.length && bridges[later][0] <= first + 5; later++) {
      const [third, fourth, otherDirection] = bridges[later];
      const steps = [third - first, (fourth - second) * direction];
      const [low, high] = [Math.min(second, fourth), Math.max(second, fourth)];
      if (otherDirection !== direction || steps[1] < 0 || Math.min(...steps) > 2 || Math.max(...steps) > 5)
        continue;
      if (unbroken(first, third) && unbroken(low, high))
        structures.fill(STRAND, first, third).fill(STRAND, low, high);
    }
  }
}

/**
 * 1 for each residue in a helix of any pitch, 2 in a strand or a lone bridge, and else 0. `atoms` has the
 * coordinates of each residue's N, CA, C and O, with NaN for those it lacks, and is changed.
 */
export function* assignStructure(
  atoms: Float64Array,
  prolines: Uint8Array,
  unwrap: Unwrap,
): Steps<Uint8Array> {
  const stretches = yield* joinChains(atoms, unwrap);
  const acceptors = yield* findAcceptors(atoms, prolines, stretches);
  const bonds: Bonds = (acceptor, donor) =>
    acceptors[2 * donor] === acceptor || acceptors[2 * donor + 1] === acceptor;
  const unbroken: Unbroken = (first, last) => stretches[first] === stretches[last];
  const structures = new Uint8Array(prolines.length);
  yield;
  markStrands(yield* findBridges(acceptors, bonds, unbroken), unbroken, structures);
  // Two turns in a row make a helix. The alpha helix comes before strands, and the others fill what is free.
  for (const pitch of [4, 3, 5]) {
    yield;
    const before = structures.slice();
    for (let first = 1; first + pitch < structures.length; first++) {
      const end = first + pitch;
      if (!bonds(first - 1, end - 1) || !bonds(first, end) || !unbroken(first - 1, end)) continue;
      if (
        pitch === 4 ||
        !before.subarray(first, end).some((other) => other === STRAND || (pitch === 3 && other === HELIX))
      )
        structures.fill(HELIX, first, end);
    }
  }
  return structures;
}
