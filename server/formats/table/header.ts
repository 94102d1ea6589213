import { namedAxes } from '../frames/axes.ts';
import { SPACE } from '../text/characters.ts';
import { meansMissing, parseNumber } from '../text/decimal.ts';
import { isNumeral } from '../text/notation.ts';
import type { SampleRow } from './sample.ts';

const UNIT = /^([([].*[)\]]|[-=:+ ]*|[kcmnuµμ]?[msg]|ft|Å|px|deg|[°%\p{Sc}])$/u;
const LENGTH_UNIT = /^[([]?([kcmnuµμ]?m|ft|Å|px|deg)[)\]]?$/;
/** A title or a header may itself hold three numbers, so the header is looked for a little below such a row. */
const ROWS_BELOW = 8;

/** The header's place among the rows, or -1. Titles, comments and a row of units may surround it. */
export function findHeader(rows: SampleRow[], firstData: number, width: number, delimiter: number): number {
  const above = rows.slice(0, firstData);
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
  const rest = rows.slice(firstData);
  if (plain >= 0 || rest.length === 0) return plain;
  // Over an index and two columns, the names 0 and 1 are too few numbers to have passed for data.
  if (firstData > 0 && isNumbering(rows.slice(firstData - 1))) return firstData - 1;
  return isNumbering(rest) || isSeries(rest) ? firstData : -1;
}

/** Where spaces part the columns, `x (m)` is still one name. */
export function joinUnits(cells: readonly string[]): string[] {
  const names: string[] = [];
  for (const cell of cells)
    names.push(/^[([]/.test(cell) && names.length > 0 ? `${names.pop()} ${cell}` : cell);
  return names;
}

/** pandas numbers the columns of an array from 0 and R from 1. Named ones, such as a label, may have been added. */
function isNumbering([{ cells }, ...rest]: readonly SampleRow[]): boolean {
  const indexed = cells[0] === '';
  const from = Number(indexed);
  const first = Number(indexed && cells[1] === '1');
  const count = cells.filter(isNumeral).length;
  const isName = (cell: string, column: number): boolean =>
    !meansMissing(cell) && rest.every((row) => row.cells[column] !== cell);
  const numbered = cells.every(
    (cell, column) =>
      column < from ||
      (column < from + count ? cell === String(first + column - from) : isName(cell, column)),
  );
  const hasDecimals = (row: SampleRow): boolean =>
    row.cells.slice(0, Math.min(3, count)).every((cell) => /[.,]/.test(cell) || meansMissing(cell));
  return numbered && count > 1 && rest.length > 0 && (indexed || rest.every(hasDecimals));
}

/** Whether the first row names its columns by numbers, such as years or wavelengths. */
function isSeries([first, ...rest]: readonly SampleRow[]): boolean {
  const numbersIn = ({ cells }: SampleRow): number[] =>
    cells.map((cell) => parseNumber(cell.replace(',', '.')));
  const heads = [...numbersIn(first).entries()].filter(([, value]) => !Number.isNaN(value));
  const below = rest.filter(({ data }) => data).map(numbersIn);
  const steps = heads.slice(1).map(([, value], index) => value - heads[index][1]);
  const ordered = steps.every((step) => step > 0) || steps.every((step) => step < 0);
  if (heads.length < 2 || below.length < 2 || !ordered) return false;
  const overNumbers = (cell: string, column: number): boolean =>
    !isNumeral(cell) && !meansMissing(cell) && below.every((row) => !Number.isNaN(row[column]));
  if (first.cells.some(overNumbers)) return true;
  if (heads.some(([, value]) => value < 100)) return false;
  const standsApart = ([column, value]: [number, number]): boolean => {
    const values = below.map((row) => row[column]).filter(Number.isFinite);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return Math.max(least - value, value - most) > 3 * (most - least) + 0.2 * value;
  };
  if (heads.every(standsApart)) return true;
  const isYear = (value: number): boolean => Number.isInteger(value) && value >= 1800 && value <= 2100;
  if (heads.every(([, value]) => isYear(value)))
    return !below.some((row) => heads.every(([column]) => isYear(row[column])));
  const isEven = (row: number[]): boolean =>
    steps.every((_, index) => Math.abs(row[heads[index + 1][0]] - row[heads[index][0]] - steps[0]) < 1e-6);
  return heads.length > 3 && isEven(numbersIn(first)) && !below.some(isEven);
}

export function isUnitsOrCount({ cells, numerals }: SampleRow): boolean {
  if (numerals > 0) return cells.length === 1;
  return cells.every((cell) => UNIT.test(cell)) || cells.filter((cell) => LENGTH_UNIT.test(cell)).length >= 3;
}

/** pandas leaves the index column's name empty, and R leaves it out. */
export function headerNames(cells: readonly string[], values: readonly number[][], width: number): string[] {
  const rowNames = cells.length === width - 1 && values[width - 1].length > 0;
  const names = rowNames ? ['', ...cells] : values.map((_, column) => cells[column] ?? '');
  return names.map((name, column) =>
    column === 0 && name === '' ? 'index' : name.replace(/\s+/g, ' ').trim(),
  );
}
