import type { Description } from '#shared/data/description';
import { extensionOf } from '#shared/sync/pair-files';
import { FormatError, list, type Place } from '../format-error.ts';
import { type Axes, distinctNames } from '../frames/assemble.ts';
import { nameBareColumns } from '../frames/bare-columns.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ReadOptions } from '../reader.ts';
import { COMMA, SPACE } from '../text/characters.ts';
import { meansMissing } from '../text/decimal.ts';
import { isNumeral, type Notation, parseWritten, plainNumeral } from '../text/notation.ts';
import { tableAxes } from './guess-axes.ts';
import { findHeader, headerNames, isUnitsOrCount, joinUnits } from './header.ts';
import { findNotation, isData, type SampleRow, sampleTable, spreadRows } from './sample.ts';

/** How many of a table's first rows the page offers as its header. */
const HEADER_CHOICES = 12;

export const NOT_A_TABLE = 'this is no table, nor another format that Ballroom reads';

export interface Layout {
  delimiter: number;
  notation: Notation;
  /** The header's cells as written, or none. */
  header: string[];
  headerLine: NonNullable<Description['header']>;
  names: string[];
  axes: Axes;
  /** How many lines come before the data. */
  linesBefore: number;
}

export function isPointText(name: string): boolean {
  return ['xyz', 'pts', 'asc'].includes(extensionOf(name));
}

/** Works out how a table is written from its first lines. */
export function findLayout(input: Input, head: Buffer, options: ReadOptions): Layout {
  const { delimiter, rows } = sampleTable(head);
  const width = commonest(rows.filter(isData).map(({ cells }) => cells.length));
  const numerals = commonest(rows.filter(isData).map((row) => row.numerals));
  const firstData = rows.findIndex(
    (row) => isData(row) && row.cells.length >= width - 1 && row.numerals * 2 > numerals,
  );
  const above = firstData < 0 ? rows.length : firstData;
  if (delimiter === SPACE) for (const row of rows.slice(0, above)) row.cells = joinUnits(row.cells);
  const at =
    options.header === undefined
      ? findHeader(rows, above, width, delimiter)
      : rows.findIndex(({ line }) => line === options.header);
  const header: SampleRow | undefined = rows[at];
  if (options.header && !header) throw input.asWhole.fail(`line ${options.header} holds no header`);
  let start = header ? at + 1 : firstData;
  // Without a header, the first rows may still be data with a value missing.
  while (!header && start > 0 && isGappedData(rows[start - 1], width)) start--;
  while (start < firstData && isUnitsOrCount(rows[start])) start++;
  const line = (header ?? rows[firstData] ?? rows[0])?.line ?? 1;
  const place: Place = { fail: (cause) => new FormatError(input.name, `line ${line}`, cause) };
  if (start < 0) throw place.fail('found no rows with two or three numbers to use as x, y and z');
  const passed = rows.slice(0, start).filter((row) => row !== header && row.data);
  if (!header && passed.length > 1) throw place.fail(`${NOT_A_TABLE}: its rows of numbers differ in length`);
  if (passed.length > 0) {
    const count = passed.length === 1 ? 'a line' : `${passed.length} lines`;
    input.notices.add(`Left out ${count} with numbers above the table, from line ${passed[0].line}.`);
  }
  if (header?.data && options.header === undefined)
    input.notices.add(`Took the numbers on line ${header.line} as the header.`);

  const body = rows.slice(start).filter(({ comment, numerals }) => !comment && numerals > 0);
  const notation = findNotation(
    body.flatMap(({ cells }) => cells),
    delimiter,
  );
  if (!notation.sure) {
    input.notices.add(
      `Took the comma in numbers such as 1,234 ${notation.point === COMMA ? 'as the decimal mark' : 'to group thousands'}.`,
    );
  }
  const data = body.some(isData) ? body.filter(isData) : body;
  const columnCount = Math.max(width, header?.cells.length ?? 0);
  checkSize(place, 0, columnCount);
  const valuesOf = (some: readonly SampleRow[]): number[][] =>
    Array.from({ length: columnCount }, (_, column) =>
      some
        .map(({ cells }) => cells[column] ?? '')
        .filter((cell) => !meansMissing(cell))
        .map((cell) => parseWritten(plainNumeral(cell), notation)),
    );
  const values = valuesOf(data);
  const later = header
    ? []
    : spreadRows(head, delimiter).filter(({ comment, cells }) => !comment && cells.length === width);
  const names = distinctNames(
    header
      ? headerNames(header.cells, values, width)
      : nameBareColumns(values, valuesOf(later), isPointText(input.name) ? 3 : 2),
  );
  const numeric = names
    .map((name, column) => [name, values[column]] as const)
    .filter(([, numbers]) => numbers.filter(Number.isFinite).length * 2 > numbers.length);
  const axes = tableAxes(input, place, names, new Map(numeric), options.columns);
  if (!header && !options.columns && names.some((name, index) => name !== axes[index])) {
    input.notices.add(`The file has no header. Took its columns as ${list(names)}.`);
  }
  const linesBefore = start > 0 ? rows[start - 1].lastLine : 0;
  const choices = rows
    .filter((row, index) => row === header || index < Math.min(HEADER_CHOICES, start + 2))
    .map(({ line, cells }) => ({ line, text: cells.filter(Boolean).join(', ').slice(0, 60) }));
  const headerLine = { line: header?.line ?? 0, choices };
  return { delimiter, notation, header: header?.cells ?? [], headerLine, names, axes, linesBefore };
}

function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])[0];
}

function isGappedData({ cells, comment }: SampleRow, width: number): boolean {
  return !comment && cells.length === width && cells.every((cell) => isNumeral(cell) || meansMissing(cell));
}
