import { findElement } from '#shared/chemistry/elements';
import { labelIndices } from '#shared/data/columns';
import { VIRTUAL_SITE } from '#shared/data/fields';
import type { Frame, TextColumn } from '#shared/data/frame';
import { relabel } from '../columns/text-builder.ts';
import { usualSymbol } from '../frames/roles.ts';
import { guessElement, isBeadName, isVirtualSite } from './atom-names.ts';
import { LEAST_MASS, weighedElement } from './masses.ts';

/** Files list the atoms of a molecule together, so an atom's neighbours are within this many rows. */
const NEARBY_ROWS = 24;
/** In ångströms. Anything nearer is a copy or a virtual site, and not a bonded atom. */
const SHORTEST_BOND = 0.7;
/** Only the lightest atoms hold a hydrogen nearer than this. */
const SHORT_HYDROGEN_BOND = 1.15;

/** Atoms that are alike in all that tells their element, so that it is worked out once. */
interface Sort {
  atom: string;
  residue: string;
  given: string;
  marked: boolean;
  mass: number;
  firstRow: number;
  count: number;
}

function textOf({ columns }: Frame, name: string): TextColumn | undefined {
  const column = columns.get(name);
  return column?.kind === 'text' ? column : undefined;
}

function sortAtoms(
  frame: Frame,
  atoms: TextColumn,
  twoLetterRows?: Pick<Set<number>, 'has'>,
): { sorts: Sort[]; sortOfRow: Uint32Array } {
  const [residues, elements] = [textOf(frame, 'residue'), textOf(frame, 'element')];
  // Writers that know no masses put in zeros or ones.
  const massColumn = frame.columns.get('mass');
  const masses =
    massColumn?.kind === 'number' && massColumn.values.some((mass) => mass !== 0 && mass !== 1)
      ? massColumn.values
      : undefined;
  const sorts: Sort[] = [];
  const known = new Map<number | string, number>();
  const sortOfRow = new Uint32Array(atoms.values.length);
  for (let row = 0; row < sortOfRow.length; row++) {
    const [residue, element] = [residues?.values[row] ?? 0, elements?.values[row] ?? 0];
    const marked = twoLetterRows?.has(row) ?? false;
    const names =
      (residue * atoms.labels.length + atoms.values[row]) * (elements?.labels.length ?? 1) + element;
    const key = masses ? `${names} ${masses[row]}` : names * 2 + Number(marked);
    let index = known.get(key);
    if (index === undefined) {
      index = sorts.length;
      known.set(key, index);
      sorts.push({
        atom: atoms.labels[atoms.values[row]],
        residue: residues?.labels[residue] ?? '',
        given: elements?.labels[element] ?? '',
        marked,
        mass: masses?.[row] ?? Number.NaN,
        firstRow: row,
        count: 0,
      });
    }
    sorts[index].count++;
    sortOfRow[row] = index;
  }
  return { sorts, sortOfRow };
}

/**
 * Finds the residues that are made of beads. Where those are most of the system, so is every residue without
 * hydrogens: its ions and small molecules have names that could be atoms'.
 */
function findBeads(sorts: readonly Sort[], total: number): (sort: Sort) => boolean {
  const residuesWith = (test: (sort: Sort) => boolean): Set<string> =>
    new Set(sorts.filter(test).map(({ residue }) => residue));
  const atomistic = residuesWith(({ atom }) => /^\d?H/.test(atom));
  const beaded = residuesWith(({ atom, residue }) => !atomistic.has(residue) && isBeadName(atom, residue));
  const beads = sorts.reduce((sum, { residue, count }) => sum + (beaded.has(residue) ? count : 0), 0);
  if (beads * 2 > total) return ({ residue }) => !atomistic.has(residue);
  return ({ residue, given }) => !given && beaded.has(residue);
}

/** Whether an atom has a neighbour nearer than this element could be bonded, as the carbon `CU` of urea has. */
export function isTooCrowded(frame: Frame, atoms: TextColumn, row: number, symbol: string): boolean {
  const { x, y, z } = frame;
  const alternates = textOf(frame, 'alternate location');
  if (alternates?.labels[alternates.values[row]]) return false;
  // Double bonds are shorter than the radii add up to, by up to a fifth. The other radius is a light atom's.
  const shortest = 0.78 * ((findElement(symbol)?.covalent ?? 0) + 0.7);
  for (let other = Math.max(0, row - NEARBY_ROWS); other < Math.min(x.length, row + NEARBY_ROWS); other++) {
    const distance = Math.hypot(x[other] - x[row], y[other] - y[row], z[other] - z[row]);
    if (!(distance > SHORTEST_BOND && distance < shortest)) continue;
    const name = atoms.labels[atoms.values[other]];
    if (/^[CNOSP]/i.test(name) || (/^\d?H/i.test(name) && distance < SHORT_HYDROGEN_BOND)) return true;
  }
  return false;
}

/**
 * Fills in the elements that a file leaves out, from masses, names and distances, and puts the others in their
 * usual case. `twoLetterRows` are those whose names the file marks as starting with a two-letter symbol.
 */
export function completeElements(frame: Frame, twoLetterRows?: Pick<Set<number>, 'has'>): void {
  const { columns } = frame;
  const [given, atoms] = [textOf(frame, 'element'), textOf(frame, 'atom')];
  if (given) columns.set('element', relabel(given, usualSymbol));
  if (!atoms) return;
  // Programs fill the element column from the names, of beads too.
  const isBeadLike = (atom: string): boolean => isBeadName(atom, 'W');
  if (given && !given.labels.includes('') && !atoms.labels.some(isBeadLike)) return;

  const { sorts, sortOfRow } = sortAtoms(frame, atoms, twoLetterRows);
  const isBead = findBeads(sorts, sortOfRow.length);
  const isSite = ({ atom, residue, given, mass }: Sort): boolean =>
    Number.isNaN(mass) ? !given && isVirtualSite(atom, residue) : mass < LEAST_MASS;
  const labels = sorts.map((sort) => {
    if (isBead(sort) || isSite(sort)) return '';
    if (sort.given) return sort.given;
    const guess = guessElement(sort.atom, sort.residue, sort.marked);
    if (!Number.isNaN(sort.mass)) return weighedElement(sort.mass, sort.atom, guess);
    const couldBeLight = /^[HCNO]./.test(guess);
    return couldBeLight && isTooCrowded(frame, atoms, sort.firstRow, guess) ? guess[0] : guess;
  });
  const values = labelIndices(sorts.length, sortOfRow.length);
  values.set(sortOfRow);
  columns.set('element', relabel({ kind: 'text', values, labels }, usualSymbol));
  const sites = sorts.map((sort) => Number(isSite(sort) && !isBead(sort)));
  if (sites.includes(1))
    columns.set(VIRTUAL_SITE, {
      kind: 'text',
      labels: ['no', 'yes'],
      values: Uint8Array.from(sortOfRow, (sort) => sites[sort]),
    });
}
