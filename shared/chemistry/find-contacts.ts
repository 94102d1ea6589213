import type { Steps } from '../async/steps.ts';
import { columnValue } from '../data/columns.ts';
import type { Column } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { distance, dot, subtract } from '../projection/vector.ts';
import { residueKind } from './atom-classes.ts';
import { buildGrid } from './atom-grid.ts';
import { findElement } from './elements.ts';
import { type Atoms, findBonds, numberLocations } from './find-bonds.ts';

/** In ångströms, between the heavy atoms. */
const LONGEST_CONTACT = 3.5;
const SHORTEST_HYDROGEN_BOND = 2.4;
/** Ångströms by which a metal's contact may exceed the sum of the covalent radii. */
const METAL_TOLERANCE = 0.6;
/** As in `findBonds`, this keeps a heap of coincident atoms linear. */
const MOST_IN_CELL = 64;
const ATOMS_PER_STEP = 4096;

/** What an atom can do, as bits. A ligating atom has a pair of electrons for a metal. */
const [DONOR, ACCEPTOR, LIGATING, METAL] = [1, 2, 4, 8];
/** The atoms of standard residues that may be both, as a hydroxyl is. Their other N only give, and O only take. */
const BOTH = /^(?:OG1?|OH|O[23]'|ND1)$/;
const BASE_ACCEPTORS = /^(?:[DR]?A[35]? N[137]|[DR]?G[35]? N[37]|[DR]?C[35]? N3)$/;

interface NamedAtoms extends Atoms {
  atomNames?: Column;
  residueNames?: Column;
}

/** Most files have no hydrogens. A standard residue's atoms go by their names, and others by what they are bonded to. */
function abilitiesOf(symbol: string, name: string, residue: string, bonded: string[]): number {
  if (findElement(symbol)?.metal) return METAL;
  if (symbol !== 'N' && symbol !== 'O') return /^(?:S|Se|F|Cl|Br|I)$/.test(symbol) ? LIGATING : 0;
  const kind = residueKind(residue);
  const heavy = bonded.filter((other) => other !== 'H').length;
  const [gives, takes] = [DONOR, ACCEPTOR | LIGATING];
  if (kind !== 'protein' && kind !== 'nucleic') {
    if (symbol === 'O') return heavy > 1 ? takes : gives | takes;
    return heavy > 2 ? (bonded.length > heavy ? gives : 0) : gives | takes;
  }
  if (BOTH.test(name) || (name === 'NE2' && residue.startsWith('H'))) return gives | takes;
  if (symbol === 'O' || BASE_ACCEPTORS.test(`${residue} ${name}`)) return takes;
  return heavy > 2 || residue === 'PRO' ? 0 : gives;
}

/**
 * Pairs of atoms that make a hydrogen bond, or of which one is a metal that the other binds. A hydrogen bond joins a
 * donor and an acceptor that are four bonds or more apart, and makes no acute angle with a bond of either.
 */
export function* findContacts(atoms: NamedAtoms): Steps<Uint32Array> {
  const { positions } = atoms;
  const count = positions.length / 3;
  const textOf = (column: Column | undefined, atom: number): string =>
    column ? String(columnValue(column, atom)).trim() : '';
  const placeOf = (atom: number): Vector => [
    positions[3 * atom],
    positions[3 * atom + 1],
    positions[3 * atom + 2],
  ];
  const symbols = Array.from({ length: count }, (_, atom) => textOf(atoms.elements, atom));
  const bonds = yield* findBonds(atoms);
  const bonded = symbols.map((): number[] => []);
  const metals = symbols.map((): number[] => []);
  for (let end = 0; end < bonds.length; end++)
    (findElement(symbols[bonds[end ^ 1]])?.metal ? metals : bonded)[bonds[end]].push(bonds[end ^ 1]);
  yield;
  const abilities = symbols.map((symbol, atom) =>
    abilitiesOf(
      symbol,
      textOf(atoms.atomNames, atom),
      textOf(atoms.residueNames, atom),
      bonded[atom].map((other) => symbols[other]),
    ),
  );
  const locations = numberLocations(atoms);

  const isOpen = (atom: number, to: number): boolean =>
    bonded[atom].every(
      (other) =>
        symbols[other] === 'H' ||
        dot(subtract(placeOf(other), placeOf(atom)), subtract(placeOf(to), placeOf(atom))) < 0,
    );
  const isWithinThreeBonds = (atom: number, to: number): boolean =>
    bonded[atom].some((next) => bonded[to].some((other) => other === next || bonded[next].includes(other)));

  /** With `first` as the metal or the donor. */
  function holds(first: number, second: number, gap: number): boolean {
    if (abilities[first] & METAL && abilities[second] & LIGATING) {
      const [own, other] = [first, second].map((atom) => findElement(symbols[atom])?.covalent ?? 0);
      return gap <= own + other + METAL_TOLERANCE;
    }
    if (!(abilities[first] & DONOR && abilities[second] & ACCEPTOR) || gap < SHORTEST_HYDROGEN_BOND)
      return false;
    // Two atoms that hold one metal are close for that reason alone.
    if (metals[first].some((metal) => metals[second].includes(metal))) return false;
    return isOpen(first, second) && isOpen(second, first) && !isWithinThreeBonds(first, second);
  }

  const active = symbols.flatMap((_, atom) => (abilities[atom] ? atom : []));
  if (active.length === 0) return new Uint32Array();
  const { order, starts, row, sheet } = yield* buildGrid(
    Float32Array.from(active.flatMap(placeOf)),
    LONGEST_CONTACT,
    3,
  );
  const cells = starts.length - 2;
  const around = [-sheet, 0, sheet].flatMap((z) =>
    [-row, 0, row].flatMap((y) => [z + y - 1, z + y, z + y + 1]),
  );
  const inCell = (cell: number): Uint32Array =>
    order.subarray(starts[cell], Math.min(starts[cell + 1], starts[cell] + MOST_IN_CELL));
  const pairs: number[] = [];
  for (let cell = 0, done = 0; cell < cells; cell++) {
    for (const own of inCell(cell)) {
      for (const step of around) {
        for (const near of inCell((cell + step + cells) % cells)) {
          const [first, second] = [active[own], active[near]];
          if (
            first >= second ||
            (locations[first] && locations[second] && locations[first] !== locations[second])
          )
            continue;
          const gap = distance(placeOf(first), placeOf(second));
          if (gap <= LONGEST_CONTACT && (holds(first, second, gap) || holds(second, first, gap)))
            pairs.push(first, second);
        }
      }
      if (++done % ATOMS_PER_STEP === 0) yield;
    }
  }
  return Uint32Array.from(pairs);
}
