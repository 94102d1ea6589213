import { textColumn } from '#shared/data/columns';
import type { Column, Frame } from '#shared/data/frame';
import { AtomLines } from '../atoms/atom-lines.ts';
import { BondList } from '../atoms/bond-list.ts';
import { frameValues } from '../atoms/title-values.ts';
import { quote } from '../format-error.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import { usualSymbol } from '../frames/roles.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { words } from '../text/characters.ts';
import { parseNumber } from '../text/decimal.ts';
import type { Lines } from '../text/lines.ts';

const VERSION = /^[ \d]+V[23]000\s*$/i;

const MAX_CONTINUED = 100_000;

interface Molecule {
  /** x, y and z of each atom in turn. */
  positions: number[];
  symbols: string[];
  charges: number[];
  bonds: BondList;
}

export function resemblesSdf(lines: readonly string[]): boolean {
  return lines.slice(0, 6).some((line) => VERSION.test(line));
}

/** MOL and SDF, versions 2000 and 3000. Each record is a frame. */
export async function* readSdf(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  for (let counts = await findCounts(lines); counts; counts = await findCounts(lines)) {
    const molecule: Molecule = { positions: [], symbols: [], charges: [], bonds: new BondList() };
    await (/V3000/i.test(counts) ? readV3000(lines, molecule) : readV2000(lines, counts, molecule));
    const { positions, symbols, charges, bonds } = molecule;
    const [x, y, z] = [0, 1, 2].map((axis) =>
      Float64Array.from(symbols, (_, atom) => positions[atom * 3 + axis]),
    );
    const columns = new Map<string, Column>([
      ['element', textColumn(symbols.length, (atom) => usualSymbol(symbols[atom]))],
    ]);
    if (charges.some(Boolean)) columns.set('charge', { kind: 'number', values: Int8Array.from(charges) });
    yield parsedMolecule({ x, y, z, columns, ...bonds.finish(), values: await readValues(lines) });
  }
}

/** The data items after a molecule that are one number each, such as a docking score. */
async function readValues(lines: Lines): Promise<Frame['values']> {
  const named: [name: string, value: number][] = [];
  let name: string | undefined;
  while (!lines.startsWith('$$$$') && (lines.next() || (await lines.read()))) {
    if (name !== undefined && !lines.unterminated) named.push([name, parseNumber(lines.text().trim())]);
    name = lines.startsWith('>') ? /<([^<>]+)>/.exec(lines.text())?.[1] : undefined;
  }
  return frameValues(named);
}

/** The counts line is a record's fourth, unless blank lines before it were lost or added. */
async function findCounts(lines: Lines): Promise<string | undefined> {
  let filled = 0;
  for (let index = 0; await lines.read(); index++) {
    const text = lines.text();
    if (VERSION.test(text) || (index >= 3 && /^[ \d]{2}\d[ \d]{2}\d/.test(text))) return text;
    if (!lines.blank && ++filled > 3)
      throw lines.fail(`expected the counts of atoms and bonds, found ${quote(text.trim())}`);
  }
  if (filled > 0) throw lines.cutOff('the file ends before the counts of atoms and bonds');
  return undefined;
}

/** Numbers in columns of one width, which may touch. Some programs only put spaces between them. */
function leadingNumbers(text: string, count: number, width: number): { numbers: number[]; rest: string[] } {
  const fixed = Array.from({ length: count }, (_, index) => text.slice(index * width, (index + 1) * width));
  const aligned =
    fixed.every((field) => field.length === width && /^ *-?[\d.]+$/.test(field)) &&
    (width === 3 || /^\s|^$/.test(text.slice(count * width)));
  const fields = aligned ? [...fixed, ...words(text.slice(count * width))] : words(text);
  return {
    numbers: fixed.map((_, index) => parseNumber((fields[index] ?? '').trim())),
    rest: fields.slice(count),
  };
}

async function readV2000(lines: Lines, counts: string, molecule: Molecule): Promise<void> {
  const [atoms, bonds] = leadingNumbers(counts, 2, 3).numbers;
  checkSize(lines, atoms);
  for (let atom = 1; atom <= atoms; atom++) {
    const text = await lines.expect(`atom ${atom} of ${atoms}`);
    const { numbers, rest } = leadingNumbers(text, 3, 10);
    const code = Number(rest[2]);
    addAtom(lines, molecule, numbers, rest[0], code >= 1 && code <= 7 ? 4 - code : 0);
  }
  for (let bond = 1; bond <= bonds; bond++) {
    const { numbers } = leadingNumbers(await lines.expect(`bond ${bond} of ${bonds}`), 3, 3);
    addBond(
      lines,
      molecule,
      numbers
        .slice(0, 2)
        .map((atom) => (Number.isInteger(atom) && atom >= 1 && atom <= atoms ? atom - 1 : undefined)),
      numbers[2],
    );
  }
  let chargesListed = false;
  while (await lines.read()) {
    if (lines.startsWith('M  END') || lines.startsWith('$$$$')) return;
    if (!lines.startsWith('M  CHG')) continue;
    // These lines replace every charge of the atom block.
    if (!chargesListed) molecule.charges.fill(0);
    chargesListed = true;
    const pairs = words(lines.text(9)).map(Number);
    for (let at = 0; at + 1 < pairs.length; at += 2)
      if (pairs[at] >= 1 && pairs[at] <= atoms) molecule.charges[pairs[at] - 1] = pairs[at + 1];
  }
  if (VERSION.test(counts)) throw lines.cutOff('the file ends before M  END');
}

async function readV3000(lines: Lines, molecule: Molecule): Promise<void> {
  const rows = new Map<string, number>();
  const blocks: string[] = [];
  let tables = 0;
  for (
    let line = await lines.expect('M  END');
    !line.startsWith('M  END');
    line = await lines.expect('M  END')
  ) {
    let text = line.slice(7).trimEnd();
    while (text.endsWith('-') && text.length < MAX_CONTINUED)
      text = text.slice(0, -1) + (await lines.expect('the rest of a continued line')).slice(7).trimEnd();
    const [first, ...rest] = text.match(/(NOT )?\[[^[\]]*\]|"[^"]*"|\S+/g) ?? [];
    if (first === 'BEGIN') {
      blocks.push(rest[0]);
      if (rest[0] === 'CTAB') tables++;
    } else if (first === 'END') blocks.pop();
    // Later tables define substituents and templates.
    else if (first === undefined || tables > 1) continue;
    else if (blocks.at(-1) === 'ATOM') {
      rows.set(first, molecule.symbols.length);
      const numbers = [1, 2, 3].map((index) => parseNumber(rest[index] ?? ''));
      addAtom(lines, molecule, numbers, rest[0], Number(/\bCHG=(-?\d+)/.exec(text)?.[1] ?? 0));
    } else if (blocks.at(-1) === 'BOND')
      addBond(lines, molecule, [rows.get(rest[1]), rows.get(rest[2])], Number(rest[0]));
  }
}

function addAtom(
  lines: Lines,
  molecule: Molecule,
  position: number[],
  symbol: string | undefined,
  charge: number,
): void {
  if (symbol === undefined || position.some(Number.isNaN))
    throw lines.fail(`expected an atom's coordinates and symbol, found ${quote(lines.text().trim())}`);
  checkSize(lines, molecule.symbols.push(symbol));
  molecule.positions.push(...position);
  molecule.charges.push(charge);
}

function addBond(lines: Lines, molecule: Molecule, atoms: (number | undefined)[], order: number): void {
  if (atoms.includes(undefined))
    throw lines.fail(`expected a bond between two of the atoms, found ${quote(lines.text().trim())}`);
  molecule.bonds.add(atoms[0], atoms[1], order);
}
