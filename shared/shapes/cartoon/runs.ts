import { residueKind } from '../../chemistry/atom-classes.ts';
import { countResidues } from '../../chemistry/residues.ts';
import type { Column, NumberArray } from '../../data/frame.ts';
import { classValues } from '../shape.ts';
import { PURINE_ATOMS, SPINE_ATOMS, SUGAR_ATOM } from './atoms.ts';

/** How a stretch of a cartoon is drawn. The first three are the places in `STRUCTURES`. */
export const [COIL, HELIX, STRAND, NUCLEIC] = [0, 1, 2, 3];

/** An unbroken curve through some members. */
export interface Run {
  atoms: number[];
  /** For each atom, one of the four above. */
  forms: number[];
}

export interface Chains {
  runs: Run[];
  /** The members round each base. */
  bases: number[][];
  /** From the backbone to each base. */
  stalks: Run[];
}

/** One value for each member, but for `structures`, which has one for each residue. */
export interface ChainAtoms {
  positions: Float32Array;
  residues: Uint32Array;
  structures: Uint32Array;
  rows: NumberArray;
  atomNames?: Column;
  residueNames?: Column;
  chains?: Column;
}

const NAMES = [...SPINE_ATOMS, SUGAR_ATOM, ...PURINE_ATOMS];
const slotsOf = (names: string[]): number[] => names.map((name) => NAMES.indexOf(name));
const [SUGAR] = slotsOf([SUGAR_ATOM]);
const RINGS = [slotsOf(PURINE_ATOMS), slotsOf(['N1', 'C2', 'N3', 'C4', 'C5', 'C6'])];
/** For each of `SPINE_ATOMS`: how far off the next residue's can be in ångströms, and whether it is a nucleotide's. */
const REACH = [4.4, 5, 8.5, 8.5];
const FIRST_NUCLEIC = 2;
/** In ångströms. A longer bond has been cut by a periodic wall. */
const LONGEST_STEP = 3;

/** For each residue, the member with each of `NAMES`, or −1. Of alternate locations, the first in the file counts. */
function tabulate({ residues, atomNames, rows }: ChainAtoms): Int32Array {
  const slots = classValues(atomNames, rows.length, (name) => NAMES.indexOf(name.trim().replace('*', "'")));
  const table = new Int32Array(NAMES.length * countResidues(residues)).fill(-1);
  for (let atom = 0; atom < slots.length; atom++) {
    const at = NAMES.length * residues[atom] + slots[atom];
    if (slots[atom] >= 0 && (table[at] < 0 || rows[atom] < rows[table[at]])) table[at] = atom;
  }
  return table;
}

/** The unbroken stretches of the members' chains, in the file's order. */
export function findChains(atoms: ChainAtoms): Chains {
  const { positions, residues, structures, rows } = atoms;
  const table = tabulate(atoms);
  let seen = 0;
  const chainOf = classValues(atoms.chains, rows.length, () => seen++);
  const isLigand = classValues(atoms.residueNames, rows.length, (name) => +(residueKind(name) === 'ligand'));
  function gap(from: number, to: number): number {
    const [x, y, z] = [0, 1, 2].map((axis) => positions[3 * from + axis] - positions[3 * to + axis]);
    return Math.sqrt(x * x + y * y + z * z);
  }

  const found: Run[] = [];
  for (let first = 0, last = -1, wasNucleic = false; first < table.length; first += NAMES.length) {
    let spine = 0;
    while (spine < SPINE_ATOMS.length && table[first + spine] < 0) spine++;
    const [atom, isNucleic] = [table[first + spine], spine >= FIRST_NUCLEIC];
    // A lipid has a phosphorus, and no sugar.
    if (spine === SPINE_ATOMS.length || (isNucleic && isLigand[atom] && table[first + SUGAR] < 0)) continue;
    const joins =
      last >= 0 &&
      isNucleic === wasNucleic &&
      chainOf[atom] === chainOf[last] &&
      gap(atom, last) <= REACH[spine];
    if (!joins) found.push({ atoms: [], forms: [] });
    found[found.length - 1].atoms.push(atom);
    found[found.length - 1].forms.push(isNucleic ? NUCLEIC : structures[residues[atom]]);
    [last, wasNucleic] = [atom, isNucleic];
  }

  const chains: Chains = {
    runs: found.filter((run) => run.atoms.some((atom) => !isLigand[atom])),
    bases: [],
    stalks: [],
  };
  for (const atom of chains.runs.flatMap((run) => (run.forms[0] === NUCLEIC ? run.atoms : []))) {
    const inSlot = (slot: number): number => table[NAMES.length * residues[atom] + slot];
    const ring = RINGS.map((slots) => slots.map(inSlot)).find((members) => !members.includes(-1));
    const sugar = inSlot(SUGAR);
    if (!ring || sugar < 0) continue;
    // Pseudouridine hangs by another atom than N1.
    const stem = ring.reduce((best, other) => (gap(other, sugar) < gap(best, sugar) ? other : best));
    if (gap(atom, sugar) > LONGEST_STEP || ring.some((other) => gap(other, sugar) > 3 * LONGEST_STEP))
      continue;
    chains.bases.push(ring);
    chains.stalks.push({ atoms: [atom, stem], forms: [COIL, COIL] });
  }
  return chains;
}
