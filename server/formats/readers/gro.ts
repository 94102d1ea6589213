import type { Column } from '#shared/data/frame';
import { AtomLines } from '../atoms/atom-lines.ts';
import { completeElements } from '../atoms/complete-elements.ts';
import { readTitle } from '../atoms/title-values.ts';
import { FloatBuilder } from '../columns/builder.ts';
import { TextBuilder } from '../columns/text-builder.ts';
import { ValueBuilder } from '../columns/value-builder.ts';
import { quote } from '../format-error.ts';
import { frameOf, numbersOf, XYZ } from '../frames/assemble.ts';
import { parsedMolecule } from '../frames/atoms.ts';
import { cellOfVectors } from '../frames/cell.ts';
import type { Input } from '../input/input.ts';
import { checkSize, grouped } from '../limits.ts';
import type { ParsedFrame } from '../reader.ts';
import { Fields } from '../text/fields.ts';
import type { Lines } from '../text/lines.ts';
import { addRow, finishColumns, type RowField } from '../text/rows.ts';

const NUMBERS_START = 20;
/** Where a, b and c stand in the box line, which gives the diagonal first. */
const BOX_ORDER = [0, 3, 4, 5, 1, 6, 7, 8, 2];

/** A field at fixed columns of a line, counted from 0. */
interface FixedField extends RowField {
  from: number;
  to: number;
}

export function resemblesGro([, count = '', first = '']: readonly string[]): boolean {
  return (
    /^\s*\d+\s*$/.test(count) && /^[ \d]{4}\d(?=.{0,9}[a-z])[^.]{10}[ \d]{4}\d( *-?\d+\.\d+){3}/i.test(first)
  );
}

/** GROMACS coordinates, converted from nanometres to ångströms. */
export async function* readGro(input: Input): AsyncGenerator<ParsedFrame> {
  const lines = new AtomLines(input);
  const fields = new Fields();
  while (await lines.readFilled()) {
    let title = lines.text();
    let countText = await lines.expect('the number of atoms');
    if (/^\s*\d+\s*$/.test(title) && countText.includes('.')) {
      [title, countText] = ['', title];
      lines.back();
    }
    if (!/^\s*\d+\s*$/.test(countText))
      throw lines.fail(`expected the number of atoms, found ${quote(countText.trim())}`);
    const frame = frameOf(await readAtoms(lines, fields, Number(countText)), XYZ);
    completeElements(frame);
    const box = await readBox(lines);
    const cell = cellOfVectors(BOX_ORDER.map((index) => toAngstroms(box[index] ?? 0)));
    const { time, timeUnit = 'ps' } = readTitle(title);
    yield parsedMolecule({ ...frame, cell, time }, time === undefined ? {} : { timeUnit });
  }
}

async function readAtoms(lines: Lines, fields: Fields, count: number): Promise<Map<string, Column>> {
  checkSize(lines, count);
  const first = count > 0 ? await lines.expect('the first atom') : '';
  if (count > 0) lines.back();
  const layout = fieldsOf(lines, first.trimEnd());
  const spans = Int32Array.from(layout.flatMap(({ from, to }) => [from, to]));
  let row = 0;
  const visit = (): boolean => {
    const length = lines.end - lines.start;
    if (length < layout[6].to)
      throw lines.fail(
        `the line of atom ${grouped(row + 1)} ends at column ${length}, before its coordinates do`,
      );
    fields.splitFixed(lines.bytes, lines.start, lines.end, spans);
    addRow(fields, layout);
    return ++row < count;
  };
  if (count > 0 && !(await lines.each(visit)))
    throw lines.cutOff(`the file ends after ${grouped(row)} of ${grouped(count)} atoms`);
  const columns = finishColumns(layout);
  for (const { name } of layout.slice(4)) {
    const values = numbersOf(columns.get(name) as Column);
    for (let row = 0; row < count; row++) values[row] = toAngstroms(values[row]);
  }
  return columns;
}

/** The distance between the first atom's decimal points gives the width of every number. */
function fieldsOf(lines: Lines, first: string): FixedField[] {
  const point = first.indexOf('.', NUMBERS_START);
  const width = Math.max(first.indexOf('.', point + 1) - point, 0) || 8;
  const names = first.length > NUMBERS_START + 5 * width ? [...XYZ, 'vx', 'vy', 'vz'] : XYZ;
  return [
    { name: 'residue number', from: 0, to: 5, builder: new ValueBuilder() },
    { name: 'residue', from: 5, to: 10, builder: new TextBuilder() },
    { name: 'atom', from: 10, to: 15, builder: new TextBuilder() },
    { name: 'serial', from: 15, to: NUMBERS_START, builder: new ValueBuilder() },
    ...names.map((name, index) => {
      const from = NUMBERS_START + index * width;
      return { name, from, to: from + width, builder: new FloatBuilder(lines, name) };
    }),
  ];
}

async function readBox(lines: Lines): Promise<number[]> {
  const text = await lines.expect('the box line');
  // ASE leaves the line empty for a molecule without a cell.
  if (!text.trim() && !lines.unterminated) return [];
  // Long sides fill their ten columns and touch.
  const numbers = text.match(/-?\d+\.\d{5}(?=\d{4,}\.)|[-+]?[\d.]+(e[-+]?\d+)?/gi) ?? [];
  const decimals = numbers.map((number) => number.split('.')[1]?.length ?? 0);
  const cut = lines.unterminated && decimals.slice(0, -1).every((count) => count > (decimals.at(-1) ?? 0));
  if (cut || ![3, 9].includes(numbers.length) || /[a-df-z]/i.test(text)) {
    throw lines.fail(`expected the box after the last atom, found ${quote(text.trim())}`);
  }
  return numbers.map(Number);
}

/** Moves the decimal point, where multiplying would leave a rounding error in the last digit. */
function toAngstroms(nanometres: number): number {
  const digits = Math.round(nanometres * 1e9);
  return digits / 1e9 === nanometres ? digits / 1e8 : nanometres * 10;
}
