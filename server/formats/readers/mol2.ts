import { findElement } from '#shared/chemistry/elements';
import { AROMATIC, type Cell, type Column, type Frame, type TextColumn } from '#shared/data/frame';
import { AtomLines } from '../atoms/atom-lines.ts';
import { BondList, rowFinder } from '../atoms/bond-list.ts';
import { completeElements } from '../atoms/complete-elements.ts';
import { relabel } from '../columns/text-builder.ts';
import { quote } from '../format-error.ts';
import { frameOf, numbersOf, XYZ } from '../frames/assemble.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import { cellOfLengths, withoutRepeats } from '../frames/cell.ts';
import type { Input } from '../input/input.ts';
import { checkSize, grouped } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { HASH, words } from '../text/characters.ts';
import { Fields } from '../text/fields.ts';
import type { Lines } from '../text/lines.ts';
import { readRows, rowFields } from '../text/rows.ts';

const COLUMNS = ['serial', 'atom', ...XYZ, 'type', 'residue number', 'residue', 'charge'];
const TEXTS = ['atom', 'type', 'residue'];
/** The columns after the type may be left out. */
const LEAST_COLUMNS = 6;
const ORDERS = new Map(Object.entries({ 2: 2, 3: 3, ar: AROMATIC }));
const HEADING = /^\s*@<TRIPOS>(\w+)/i;

/** Used only between two waits, so readings can share it. */
const fields = new Fields();

interface Molecule {
  atomCount: number;
  bondCount: number;
  frame?: Frame;
  bonds?: Pick<Frame, 'bonds' | 'bondOrders'>;
  cell?: Cell;
}

export function resemblesMol2(lines: readonly string[]): boolean {
  return lines.some((line) => HEADING.test(line));
}

/** Tripos MOL2. Each molecule is a frame. */
export async function* readMol2(input: Input, { growing }: ReadOptions): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  let molecule: Molecule | undefined;
  let section: string | undefined;
  while (await lines.readFilled()) {
    const before = section;
    section = HEADING.exec(lines.text(0, 80))?.[1].toUpperCase();
    if (section === 'MOLECULE') {
      if (molecule) yield finish(molecule, lines.fail.bind(lines));
      molecule = await readCounts(lines);
    } else if (!molecule) continue;
    else if (before === 'ATOM' && /^\s*\d/.test(lines.text(0, 80)))
      throw lines.fail(`the molecule has more than its ${grouped(molecule.atomCount)} atoms`);
    else if (section === 'ATOM') molecule.frame = await readAtoms(lines, molecule.atomCount);
    else if (section === 'BOND' && molecule.frame)
      molecule.bonds = await readBonds(lines, molecule.bondCount, molecule.frame);
    else if (section === 'CRYSIN') molecule.cell = cellOf(words(await lines.expect('the cell')).map(Number));
    if (growing && molecule.frame && (molecule.bonds || molecule.bondCount === 0)) {
      yield finish(molecule, lines.fail.bind(lines));
      molecule = undefined;
    }
  }
  if (molecule) yield finish(molecule, lines.cutOff.bind(lines));
}

function finish({ frame, bonds, bondCount, cell }: Molecule, fail: (cause: string) => Error): ParsedFrame {
  if (!frame || (!bonds && bondCount > 0))
    throw fail(`the molecule ends before its ${frame ? 'bonds' : 'atoms'}`);
  return parsedMolecule({ ...frame, ...(bondCount > 0 && bonds), cell });
}

/** The name comes first. It may be blank, a number, or have lost its line. */
async function readCounts(lines: Lines): Promise<Molecule> {
  const isCounts = (line: string): boolean => /^\s*\d+(\s+\d+){0,5}\s*$/.test(line);
  const name = await lines.expect("the molecule's name");
  let counts = await lines.expect('the numbers of atoms and bonds');
  while (/^\s*(#|$)/.test(counts)) counts = await lines.expect('the numbers of atoms and bonds');
  if (!isCounts(counts)) {
    if (!isCounts(name))
      throw lines.fail(`expected the numbers of atoms and bonds, found ${quote(counts.trim())}`);
    counts = name;
    lines.back();
  }
  const [atomCount, bondCount = 0] = words(counts).map(Number);
  checkSize(lines, atomCount);
  return { atomCount, bondCount };
}

/**
 * A SYBYL type starts with its element, as `C.ar` does. A type of AMBER, such as `CA` or `NA`, or of GAFF, such as
 * `ca` or `os`, only looks like one, so the atom's name decides.
 */
function elementOfType(type: string): string {
  const [symbol, hybrid] = type.split('.');
  if (/^(cl|br)$/i.test(symbol)) return symbol;
  if (/^[chnops][a-z\d]?$/.test(type)) return type[0];
  return findElement(symbol) && (hybrid !== undefined || /^[A-Z][a-z]?$/.test(symbol)) ? symbol : '';
}

async function readAtoms(lines: Lines, count: number): Promise<Frame> {
  const layout = rowFields(lines, COLUMNS, XYZ, TEXTS);
  const columns = await readRows(lines, count, layout, (fields) => {
    if (fields.bytes[fields.starts[0]] === HASH) fields.count = 0;
    else if (fields.count >= LEAST_COLUMNS && fields.count < layout.length) fields.padTo(layout.length);
  });
  columns.set('element', relabel(columns.get('type') as TextColumn, elementOfType));
  splitResidueNames(columns);
  const frame = frameOf(columns, XYZ);
  completeElements(frame);
  return frame;
}

/** A protein's residues are named as `HIS87`, and their own numbers only count them. */
function splitResidueNames(columns: Map<string, Column>): void {
  const residues = columns.get('residue') as TextColumn;
  const counted = numbersOf(columns.get('residue number') as Column);
  const parts = (label: string): string[] =>
    /^(?!TIP\d$)(D?[ACGTU]|[A-Z][A-Z\d]{2})(-?\d+)$/.exec(label)?.slice(1) ?? [label];
  const named = residues.labels.map(parts);
  const values = Float64Array.from(residues.values, (code, row) => Number(named[code][1] ?? counted[row]));
  columns.set('residue number', { kind: 'number', values });
  columns.set(
    'residue',
    relabel(residues, (label) => parts(label)[0].replace(/^(\*+|<0>)$/, '')),
  );
}

async function readBonds(lines: Lines, count: number, { columns }: Frame): Promise<Molecule['bonds']> {
  const rowOf = rowFinder(numbersOf(columns.get('serial') as Column));
  const list = new BondList();
  let done = 0;
  const addBond = (): boolean => {
    fields.splitWords(lines.bytes, lines.start, lines.end);
    if (fields.count === 0 || fields.bytes[fields.starts[0]] === HASH) return true;
    const [first, second] = [rowOf(fields.number(1)), rowOf(fields.number(2))];
    if (fields.count < 4 || first === undefined || second === undefined)
      throw lines.fail(`expected a bond between two of the atoms, found ${quote(lines.text().trim())}`);
    const type = fields.text(3).toLowerCase();
    if (type !== 'nc') list.add(first, second, ORDERS.get(type));
    return ++done < count;
  };
  if (count > 0 && !(await lines.each(addBond)))
    throw lines.cutOff(`the file ends after ${grouped(done)} of ${grouped(count)} bonds`);
  return list.finish();
}

/** With a space group, the molecule's neighbours are not its own translations. */
function cellOf([a, b, c, alpha, beta, gamma, spaceGroup]: number[]): Cell | undefined {
  const cell = cellOfLengths([a, b, c, alpha, beta, gamma]);
  return cell && spaceGroup > 1 ? withoutRepeats(cell) : cell;
}
