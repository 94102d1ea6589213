import { findElement } from '#shared/chemistry/elements';
import { labelIndices } from '#shared/data/columns';
import type { Cell, Column, Frame } from '#shared/data/frame';
import { AtomLines } from '../atoms/atom-lines.ts';
import { relabel } from '../columns/text-builder.ts';
import { FormatError, quote } from '../format-error.ts';
import { frameOf, XYZ } from '../frames/assemble.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import { cellOfVectors, placeInCell, volumeOf } from '../frames/cell.ts';
import { usualSymbol } from '../frames/roles.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { words } from '../text/characters.ts';
import { parseNumber } from '../text/decimal.ts';
import type { Lines } from '../text/lines.ts';
import { readRows, rowFields } from '../text/rows.ts';

const LONGEST_HEADER_LINE = 2 ** 16;
/** Starts each frame of an XDATCAR. */
const NEXT_FRAME = /^\s*(direct|cartesian)\s+configuration/i;

interface Header {
  cell: Cell;
  /** What Cartesian coordinates are multiplied by. */
  scales: number[];
  /** Each species with its number of atoms. */
  counts: number[];
  symbols?: string[];
}

/** Anything may follow a line's values, as a comment. */
function leadingNumbers(line: string): number[] {
  const numbers = words(line.slice(0, LONGEST_HEADER_LINE).replace(/[!#].*/s, '')).map((word) =>
    parseNumber(word),
  );
  const end = numbers.findIndex(Number.isNaN);
  return end < 0 ? numbers : numbers.slice(0, end);
}

/** A species may carry its potential's name and hash, as in `Fe_pv/0a1b2c`. */
function symbolsIn(line: string): string[] {
  return words(line.slice(0, LONGEST_HEADER_LINE).replace(/[!#].*/s, '')).map(
    (word) => /^[a-z]*/i.exec(word)?.[0] ?? '',
  );
}

export function resemblesPoscar([, scale = '', ...rest]: readonly string[]): boolean {
  if (![1, 3].includes(leadingNumbers(scale).length) || rest.length < 5) return false;
  if (!rest.slice(0, 3).every((line) => leadingNumbers(line).length === 3)) return false;
  const counts = rest.findIndex((line, index) => index >= 3 && leadingNumbers(line).length > 0);
  const mode = rest.slice(counts, 20).find((line) => leadingNumbers(line).length === 0);
  return (
    counts >= 3 &&
    leadingNumbers(rest[counts]).every(Number.isInteger) &&
    /^\s*(sel|dir|car|[sdck]\b)/i.test(mode ?? '')
  );
}

async function readLattice(lines: Lines): Promise<Pick<Header, 'cell' | 'scales'>> {
  async function readNumbers(part: string, least: number): Promise<number[]> {
    const numbers = leadingNumbers(await lines.expect(part)).slice(0, 3);
    if (numbers.length < least) throw lines.fail(`expected ${part}, found ${quote(lines.text().trim())}`);
    return numbers;
  }
  const given = await readNumbers('the scale', 1);
  const vectors: number[] = [];
  while (vectors.length < 9) vectors.push(...(await readNumbers('a vector of the lattice', 3)));
  const unscaled = cellOfVectors(vectors);
  // A negative scale is the cell's volume.
  const scale = given[0] < 0 && unscaled ? Math.cbrt(-given[0] / Math.abs(volumeOf(unscaled))) : given[0];
  const scales = given.length === 3 ? given : [scale, scale, scale];
  const cell = cellOfVectors(vectors.map((value, index) => value * scales[index % 3]));
  if (!cell) throw lines.fail('the scale and the lattice make no cell');
  return { cell, scales };
}

/** Starts on the title, and ends on the line after the counts. Long lists of species go on over several lines. */
async function readHeader(lines: Lines): Promise<Header> {
  const title = lines.text();
  const lattice = await readLattice(lines);
  let [symbols, counts]: [string[], number[]] = [[], []];
  let line = await lines.expect('the species');
  for (
    ;
    leadingNumbers(line).length === 0 && symbols.length < 1000;
    line = await lines.expect('the numbers of atoms')
  )
    symbols = symbols.concat(symbolsIn(line));
  do {
    counts = counts.concat(leadingNumbers(line));
    if (counts.length === 0 || counts.some((count) => !Number.isInteger(count) || count < 0))
      throw lines.fail(`expected the number of atoms of each species, found ${quote(line.trim())}`);
    line = await lines.expect('Direct or Cartesian');
  } while (counts.length < symbols.length && leadingNumbers(line).length > 0);
  // Before VASP 5 the species had no line, and most writers put them in the title.
  const inTitle = title.match(/\S+/g)?.every((word) => /^([A-Z][a-z]?\d*)+$/.test(word))
    ? title.match(/[A-Z][a-z]?/g)
    : symbolsIn(title);
  const named = symbols.length > 0 ? symbols.slice(0, counts.length) : (inTitle ?? []);
  const isWhole =
    named.length === counts.length && named.every((symbol) => findElement(symbol) || symbols.length > 0);
  return { ...lattice, counts, symbols: isWhole ? named : undefined };
}

/** Starts on the line before the positions. */
async function readAtoms(lines: Lines, { cell, scales, counts, symbols }: Header): Promise<Frame> {
  const isSelective = /^\s*s/i.test(lines.text());
  const isCartesian = /^\s*[ck]/i.test(
    isSelective ? await lines.expect('Direct or Cartesian') : lines.text(),
  );
  if (leadingNumbers(lines.text()).length > 0)
    throw lines.fail(`expected Direct or Cartesian, found ${quote(lines.text().trim())}`);
  const count = counts.reduce((sum, each) => sum + each);
  checkSize(lines, count);
  const flags = isSelective ? XYZ.map((axis) => `free ${axis}`) : [];
  const layout = rowFields(lines, [...XYZ, ...flags], XYZ, flags);
  const frame = { ...frameOf(await readRows(lines, count, layout), XYZ), cell };
  if (!isCartesian) placeInCell(frame, cell);
  else
    for (const [axis, values] of [frame.x, frame.y, frame.z].entries())
      for (let row = 0; row < count; row++) values[row] *= scales[axis];

  const values = labelIndices(counts.length, count);
  for (let species = 0, first = 0; species < counts.length; first += counts[species++])
    values.fill(species, first, first + counts[species]);
  const column = (labels: string[]): Column => relabel({ kind: 'text', values, labels }, usualSymbol);
  if (symbols) frame.columns.set('element', column(symbols));
  else {
    frame.columns.set('type', column(counts.map((_, species) => String(species + 1))));
    lines.input.notices.add('The file names no elements, so its species are numbered.');
  }
  return frame;
}

/** VASP's POSCAR and CONTCAR, without their velocities, and XDATCAR, which goes on with more frames. */
export async function* readPoscar(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  await lines.expect('the title');
  let header = await readHeader(lines);
  const hasFrames = NEXT_FRAME.test(lines.text());
  yield parsedMolecule(await readAtoms(lines, header));
  while (hasFrames && (await lines.readFilled())) {
    // A cell that changes comes again before each frame.
    if (!NEXT_FRAME.test(lines.text())) header = await readHeader(lines);
    yield parsedMolecule(await readAtoms(lines, header));
  }
  if (!hasFrames && (await lines.read()) && leadingNumbers(lines.text()).length >= 3)
    throw new FormatError(input.name, `line ${lines.number}`, 'there are more atoms than the header counts');
}
