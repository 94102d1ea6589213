import type { Column } from '#shared/data/frame';
import { asBatch, type Batch } from '../batches.ts';
import { type Builder, FloatBuilder } from '../columns/builder.ts';
import { TextBuilder } from '../columns/text-builder.ts';
import { ValueBuilder } from '../columns/value-builder.ts';
import { checkSize, grouped } from '../limits.ts';
import { POINT, SPACE } from './characters.ts';
import { Fields } from './fields.ts';
import type { Lines } from './lines.ts';
import { PlainRows } from './plain-rows.ts';

/** How many rows before a file's last show the way that its last value would be written. */
const MODEL_ROWS = 16;

const WORDS = { delimiter: SPACE, point: POINT };

/** A field of each row. */
export interface RowField {
  name: string;
  builder: Builder;
}

/** Fields that must hold `numbers`, fields that are `texts`, and others whose values tell. */
export function rowFields(
  lines: Lines,
  names: readonly string[],
  numbers: readonly string[],
  texts: readonly string[] = [],
): RowField[] {
  return names.map((name) => {
    if (numbers.includes(name)) return { name, builder: new FloatBuilder(lines, name) };
    return { name, builder: texts.includes(name) ? new TextBuilder() : new ValueBuilder() };
  });
}

/** Used only between two waits, so readings can share it. */
const fields = new Fields();

/**
 * Reads lines of fields with spaces between them. Fields past the layout are ignored.
 * `prepare` may rearrange each row's fields first, or empty a line that is no row.
 */
export async function readRows(
  lines: Lines,
  rows: Batch | number,
  layout: readonly RowField[],
  prepare?: (fields: Fields) => void,
): Promise<Map<string, Column>> {
  const { first, count, total } = asBatch(rows);
  checkSize(lines, count, layout.length);
  const lastValues: string[] = [];
  const builders = layout.map(({ builder }) => builder);
  for (const builder of builders) builder.reserve?.(count);
  const targets = builders.map((builder, field) => ({ field, builder }));
  const plain = prepare ? undefined : new PlainRows(lines, layout.length, targets, WORDS);
  let row = 0;
  const visit = (): boolean => {
    if (addLine(lines, layout, prepare) && ++row > count - MODEL_ROWS)
      lastValues.push(fields.text(layout.length - 1));
    row += plain?.add(count - MODEL_ROWS - row) ?? 0;
    return row < count;
  };
  if (count > 0 && !(await lines.each(visit)))
    throw lines.cutOff(`the file ends after ${grouped(first + row)} of ${grouped(total)} rows`);
  if (lines.unterminated && fields.count === layout.length) checkLastValue(lines, lastValues);
  return finishColumns(layout);
}

/** Says whether the line was a row, and not blank. */
function addLine(lines: Lines, layout: readonly RowField[], prepare?: (fields: Fields) => void): boolean {
  fields.splitWords(lines.bytes, lines.start, lines.end);
  if (fields.count > 0) prepare?.(fields);
  if (fields.count === 0) return false;
  if (fields.count < layout.length)
    throw lines.fail(`expected ${layout.length} values, found ${fields.count}`);
  addRow(fields, layout);
  return true;
}

export function addRow(row: Fields, layout: readonly RowField[]): void {
  for (let field = 0; field < layout.length; field++) layout[field].builder.add(row, field);
}

/** A file without a last line end was either saved so or cut inside its last value, which the rows above may tell. */
function checkLastValue(lines: Lines, values: readonly string[]): void {
  const decimals = values.map((value) => (value.includes('.') ? value.length - value.indexOf('.') : 0));
  const last = decimals.pop() ?? 0;
  if (decimals.length === 0 || decimals.some((count) => count <= last)) return;
  if (decimals.length > 3 && decimals.every((count) => count === decimals[0])) {
    throw lines.cutOff('the file seems to end inside its last value; if it is whole, add a line end');
  }
  lines.input.notices.add('The last line has no line end, so its last value may be cut short.');
}

export function finishColumns(layout: readonly RowField[]): Map<string, Column> {
  return new Map(layout.map(({ name, builder }) => [name, builder.finish()]));
}
