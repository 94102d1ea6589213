import { FormatError, list, type Place } from '../format-error.ts';
import { type Axes, distinctNames } from '../frames/assemble.ts';
import { CHOOSE_AXES, chosenAxes, guessNotice, namedAxes, plainName } from '../frames/axes.ts';
import { nameBareColumns } from '../frames/bare-columns.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import { COMMA, SPACE } from '../text/characters.ts';
import { meansMissing } from '../text/decimal.ts';
import { isNumeral, type Notation, parseWritten, plainNumeral } from '../text/notation.ts';
import { findNotation, isData, type SampleRow, sampleTable } from './sample.ts';

const UNIT = /^([([].*[)\]]|[-=:+ ]*|[kcmnuµμ]?[msg]|ft|Å|px|deg|[°%\p{Sc}])$/u;
const LENGTH_UNIT = /^[([]?([kcmnuµμ]?m|ft|Å|px|deg)[)\]]?$/;
/** A title or a header may itself hold three numbers, so the header is looked for a little below such a row. */
const ROWS_BELOW = 8;

export interface Layout {
  delimiter: number;
  notation: Notation;
  /** The header's cells as written, or none. */
  header: string[];
  names: string[];
  axes: Axes;
  /** How many lines come before the data. */
  linesBefore: number;
}

/** Works out how a table is written from its first lines. */
export function findLayout(input: Input, head: Buffer, wanted: Axes | undefined): Layout {
  const { delimiter, rows } = sampleTable(head);
  const width = commonest(rows.filter(isData).map(({ cells }) => cells.length));
  const numerals = commonest(rows.filter(isData).map((row) => row.numerals));
  const firstData = rows.findIndex(
    (row) => isData(row) && row.cells.length >= width - 1 && row.numerals * 2 > numerals,
  );
  const at = findHeader(rows, firstData < 0 ? rows.length : firstData, width, delimiter);
  const header: SampleRow | undefined = rows[at];
  let start = header ? at + 1 : firstData;
  // Without a header, the first rows may still be data with a value missing.
  while (!header && start > 0 && isGappedData(rows[start - 1], width)) start--;
  while (start < firstData && isUnitsOrCount(rows[start])) start++;
  const line = (header ?? rows[firstData] ?? rows[0])?.line ?? 1;
  const place: Place = { fail: (cause) => new FormatError(input.name, `line ${line}`, cause) };
  if (start < 0) throw place.fail('found no rows with three numbers to use as x, y and z');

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
  const cellsOf = (column: number): string[] =>
    data.map(({ cells }) => cells[column] ?? '').filter((cell) => !meansMissing(cell));
  checkSize(place, 0, Math.max(width, header?.cells.length ?? 0));
  const values = Array.from({ length: Math.max(width, header?.cells.length ?? 0) }, (_, column) =>
    cellsOf(column).map((cell) => parseWritten(plainNumeral(cell), notation)),
  );
  const names = distinctNames(header ? headerNames(header.cells, values, width) : nameBareColumns(values));
  const numeric = names.filter(
    (_, column) => values[column].filter(Number.isFinite).length * 2 > values[column].length,
  );
  const axes = wanted ? chosenAxes(place, names, wanted) : guessAxes(input, place, names, numeric);
  if (!header && !wanted && (names.length > 3 || axes.some((axis, index) => axis !== names[index]))) {
    input.notices.add(`The file has no header. Took its columns as ${list(names)}.`);
  }
  const linesBefore = start > 0 ? rows[start - 1].lastLine : 0;
  return { delimiter, notation, header: header?.cells ?? [], names, axes, linesBefore };
}

function commonest(counts: readonly number[]): number {
  const tally = new Map<number, number>();
  for (const count of counts) tally.set(count, (tally.get(count) ?? 0) + 1);
  return [...tally].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0])[0];
}

/** The header's place among the rows, or -1. Titles, comments and a row of units may surround it. */
function findHeader(rows: SampleRow[], firstData: number, width: number, delimiter: number): number {
  const above = rows.slice(0, firstData);
  if (delimiter === SPACE) for (const row of above) row.cells = joinUnits(row.cells);
  const fits = ({ cells, comment }: SampleRow): boolean =>
    cells.length >= width - (comment ? 0 : 1) &&
    (delimiter !== SPACE || width === 0 || cells.length <= width);
  const named = above.findLastIndex(
    (row) => (fits(row) || (!row.comment && delimiter !== SPACE)) && namedAxes(row.cells),
  );
  if (named >= 0) return named;
  const below = rows
    .slice(firstData, firstData + ROWS_BELOW)
    .findIndex((row) => !row.comment && fits(row) && namedAxes(row.cells)?.sure);
  if (below >= 0) return firstData + below;
  if (width === 0)
    return above.findIndex(({ comment, numerals, cells }) => !comment && numerals === 0 && cells.length > 1);
  const isNames = (row: SampleRow): boolean =>
    fits(row) &&
    row.cells.filter((cell) => !isNumeral(cell) && !meansMissing(cell)).length * 2 > width &&
    !isUnitsOrCount(row);
  const plain = above.findLastIndex((row) => isNames(row) && (!row.comment || row === above.at(-1)));
  return plain < 0 && isNumbering(rows.slice(firstData)) ? firstData : plain;
}

/** Where spaces part the columns, `x (m)` is still one name. */
function joinUnits(cells: readonly string[]): string[] {
  const names: string[] = [];
  for (const cell of cells)
    names.push(/^[([]/.test(cell) && names.length > 0 ? `${names.pop()} ${cell}` : cell);
  return names;
}

/** pandas numbers the columns of an array from 0. */
function isNumbering([{ cells }, ...rest]: readonly SampleRow[]): boolean {
  const indexed = cells[0] === '';
  const numbered = cells.slice(indexed ? 1 : 0).every((cell, index) => cell === String(index));
  return (
    numbered &&
    rest.length > 0 &&
    (indexed || rest.every((row) => row.cells.slice(0, 3).every((cell) => /[.,]/.test(cell))))
  );
}

function isGappedData({ cells, comment }: SampleRow, width: number): boolean {
  return !comment && cells.length === width && cells.every((cell) => isNumeral(cell) || meansMissing(cell));
}

function isUnitsOrCount({ cells, numerals }: SampleRow): boolean {
  if (numerals > 0) return cells.length === 1;
  return cells.every((cell) => UNIT.test(cell)) || cells.filter((cell) => LENGTH_UNIT.test(cell)).length >= 3;
}

/** pandas leaves the index column's name empty, and R leaves it out. */
function headerNames(cells: readonly string[], values: readonly number[][], width: number): string[] {
  const rowNames = cells.length === width - 1 && values[width - 1].length > 0;
  const names = rowNames ? ['', ...cells] : values.map((_, column) => cells[column] ?? '');
  return names.map((name, column) =>
    column === 0 && name === '' ? 'index' : name.replace(/\s+/g, ' ').trim(),
  );
}

function guessAxes(input: Input, place: Place, names: readonly string[], numeric: readonly string[]): Axes {
  const named = [namedAxes(names), namedAxes(numeric)].find(
    (found, index) =>
      found && (index > 0 || found.sure || found.axes.every((axis) => numeric.includes(axis))),
  );
  if (named?.sure) return named.axes;
  const flat = ['x', 'y'].flatMap((axis) => numeric.find((name) => plainName(name) === axis) ?? []);
  const measured = numeric.filter((name) => !/^(.* )?(id|index|unnamed 0|row|no)$/.test(plainName(name)));
  const [x, y, z] = named?.axes ?? new Set([...(flat.length === 2 ? flat : []), ...measured]);
  if (z === undefined) {
    throw place.fail(
      `three columns of numbers are needed for x, y and z, and the columns are ${list(names)}; ${CHOOSE_AXES}`,
    );
  }
  input.notices.add(guessNotice([x, y, z]));
  return [x, y, z];
}
