import { residueKind } from '#shared/chemistry/atom-classes';
import { findElement } from '#shared/chemistry/elements';
import type { Roles } from '#shared/data/description';
import type { Column, Frame, TextColumn } from '#shared/data/frame';
import { relabel, TextBuilder } from '../columns/text-builder.ts';
import type { ParsedFrame } from '../reader.ts';
import { XYZ } from './assemble.ts';
import { usualSymbol } from './roles.ts';

/** What every molecular format calls its columns, so that a style suits them all. */
const ATOM_ROLES = {
  id: 'serial',
  element: 'element',
  radius: 'radius',
  atomName: 'atom',
  residueName: 'residue',
  residueNumber: 'residue number',
  chain: 'chain',
  alternateLocation: 'alternate location',
  velocityX: 'vx',
  velocityY: 'vy',
  velocityZ: 'vz',
} satisfies Roles;

/** What CHARMM and other force fields call single ions. */
const IONS = new Map(
  Object.entries({
    SOD: 'Na',
    POT: 'K',
    CLA: 'Cl',
    CAL: 'Ca',
    CES: 'Cs',
    LIT: 'Li',
    RUB: 'Rb',
    BAR: 'Ba',
    CAD: 'Cd',
  }),
);
/** Symbols that no common naming of light atoms produces, unlike CA, CD, NE, HG or SG. */
const PLAINLY_TWO_LETTERS = /^(CL|BR|FE|ZN|MG|MN|CU|LI|AL|SI|SE|AU|AG|PT|TI|ZR|MO|AR|KR|XE|RU|RH|IR)/;

/** The element of an atom that has only a name. `CA` is calcium only in a residue of its own. */
export function guessElement(atom: string, residue: string, marked = false): string {
  const name = atom.replace(/^\d+/, '');
  const letters = /^[a-z]*/i.exec(name)?.[0] ?? '';
  const upper = letters.toUpperCase();
  const alone = [upper, 'ION'].includes(residue.replace(/[^a-z]/gi, '').toUpperCase());
  const ion = IONS.get(upper);
  if (ion && alone) return ion;
  const pair = letters.slice(0, 2);
  const twoLetters =
    ((alone || (marked && residueKind(residue) !== 'protein')) &&
      letters.length === 2 &&
      !/^H.\d/.test(name)) ||
    /^[A-Z][a-z]$/.test(pair) ||
    PLAINLY_TWO_LETTERS.test(upper);
  if (twoLetters && findElement(pair)) return usualSymbol(pair);
  if (/^[HCNOSPFBKIDUVWY]/.test(upper) && !upper.startsWith('DU')) return upper[0];
  return findElement(letters) ? usualSymbol(letters) : '';
}

/**
 * Fills in the elements that a file leaves out, and puts the others in their usual case.
 * `twoLetterRows` are those whose names the file marks as starting with a two-letter symbol.
 */
export function completeElements(columns: Map<string, Column>, twoLetterRows?: ReadonlySet<number>): void {
  const [given, atoms, residues] = ['element', 'atom', 'residue'].map(
    (name) => columns.get(name) as TextColumn | undefined,
  );
  const elements = given && relabel(given, usualSymbol);
  if (!atoms || (elements && !elements.labels.includes(''))) {
    if (elements) columns.set('element', elements);
    return;
  }
  const builder = new TextBuilder();
  const guesses = new Map<number, string>();
  atoms.values.forEach((atom, row) => {
    const residue = residues?.values[row] ?? 0;
    const marked = twoLetterRows?.has(row) ?? false;
    const key = (residue * atoms.labels.length + atom) * 2 + Number(marked);
    let symbol = elements?.labels[elements.values[row]] || guesses.get(key);
    if (symbol === undefined) {
      symbol = guessElement(atoms.labels[atom], residues?.labels[residue] ?? '', marked);
      guesses.set(key, symbol);
    }
    builder.addText(symbol);
  });
  columns.set('element', builder.finish());
}

/** Describes a frame of atoms, and drops the columns that the file left blank. */
export function parsedMolecule(frame: Frame): ParsedFrame {
  for (const [name, column] of frame.columns) if (isBlank(column)) frame.columns.delete(name);
  const roles = Object.fromEntries(Object.entries(ATOM_ROLES).filter(([, name]) => frame.columns.has(name)));
  // The times in titles are those of GROMACS.
  const timed = frame.time !== undefined && { timeUnit: 'ps' as const };
  return { frame, description: { kind: 'molecule', axes: XYZ, unit: 'Å', ...timed, roles } };
}

export function isBlank(column: Column): boolean {
  if (column.kind === 'text') return !column.labels.some(Boolean);
  return column.kind === 'number' && column.values.every(Number.isNaN);
}

/** The time that GROMACS and others put in a frame's title. */
export function titleTime(title: string): number | undefined {
  const time = Number(/\b(?:t|time) ?= *([-+.\de]+)/i.exec(title)?.[1]);
  return Number.isFinite(time) ? time : undefined;
}
