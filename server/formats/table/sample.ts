import { BAR, COMMA, HASH, LINE_FEED, POINT, SEMICOLON, SPACE, TAB } from '../text/characters.ts';
import { Fields } from '../text/fields.ts';
import {
  isNumeral,
  type Notation,
  PLAIN,
  parseUnambiguous,
  parseWritten,
  plainNumeral,
} from '../text/notation.ts';

const SAMPLE_ROWS = 300;
const SAMPLE_CELLS = 20_000;
const SPREAD_ROWS = 64;
const SAMPLE_LINES = 2000;
const COMMENT =
  /^(#(?!([\da-f]{6}|[\da-f]{3}|N\/A|[A-Z/0]+[!?])[,;|\s])#*|\/\/|%+(?=[\s%a-z])|!(?=\s)|```\w*)/i;
const MARK_STARTS = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('#/%!`'.includes(String.fromCharCode(byte))),
);
const DELIMITERS = [TAB, SEMICOLON, COMMA, BAR, SPACE];

/** One of a table's first rows that are not empty. */
export interface SampleRow {
  /** The row's first and last line in the file. */
  line: number;
  lastLine: number;
  /** Without the mark, if the row is a comment. */
  cells: string[];
  comment: boolean;
  /** How many of the cells are numbers. */
  numerals: number;
  /** Whether it has enough of them to be a ball. */
  data: boolean;
}

export interface Sample {
  delimiter: number;
  rows: SampleRow[];
}

export function isData({ data }: SampleRow): boolean {
  return data;
}

/** Whether a comment's mark could instead start a name, as in `#12`. */
export function mayBeName(bytes: Buffer, start: number, mark: number): boolean {
  return bytes[start + mark - 1] === HASH && bytes[start + mark] > SPACE;
}

export function mayStartComment(byte: number): boolean {
  return MARK_STARTS[byte] === 1;
}

/** How many bytes mark the line as a comment. `#ff8800` and `#N/A` as a first cell are data. */
export function commentMark(bytes: Buffer, start: number, end: number): number {
  let index = start;
  while (index < end && bytes[index] === SPACE) index++;
  if (!mayStartComment(bytes[index])) return 0;
  const mark = COMMENT.exec(bytes.toString('latin1', index, Math.min(end, index + 24)));
  return mark ? index - start + mark[0].length : 0;
}

/** Splits a table's first lines at the delimiter that gives rows of numbers. */
export function sampleTable(head: Buffer): Sample {
  const samples = DELIMITERS.filter((delimiter) => delimiter === SPACE || head.includes(delimiter)).map(
    (delimiter) => ({ delimiter, rows: splitRows(Buffer.from(head), delimiter) }),
  );
  const rowsWith = (least: number): number[] =>
    samples.map(({ rows }) => rows.filter((row) => !row.comment && row.numerals >= least).length);
  const fewest = Math.max(...rowsWith(3)) * 2 > Math.max(...rowsWith(2)) ? 3 : 2;
  for (const row of samples.flatMap(({ rows }) => rows)) row.data = !row.comment && row.numerals >= fewest;
  const counts = rowsWith(fewest);
  const most = Math.max(...counts);
  if (most === 0) return samples.reduce((a, b) => (numerals(b) > numerals(a) ? b : a));
  const fitting = samples.filter((_, index) => counts[index] * 2 > most);
  // Split at its commas, `1,5 2,5` has two numbers as well, with text between them.
  const best = fewest === 3 ? fitting[0] : fitting.reduce((a, b) => (otherCells(b) < otherCells(a) ? b : a));
  const spaced = samples[samples.length - 1];
  // Tabs that only line columns up give rows of different lengths.
  return best.delimiter === TAB && !isEven(best) && isEven(spaced) && counts.at(-1) === most ? spaced : best;
}

/** A few rows from each part of the head, since labels are often in order and the first rows then hold only one. */
export function spreadRows(head: Buffer, delimiter: number): SampleRow[] {
  return Array.from({ length: SPREAD_ROWS }, (_, at) => {
    const start = head.indexOf(LINE_FEED, Math.floor((at * head.length) / SPREAD_ROWS)) + 1;
    return splitRows(Buffer.from(head.subarray(start, head.indexOf(LINE_FEED, start) + 1)), delimiter);
  }).flat();
}

function numerals({ rows }: Sample): number {
  return rows.reduce((sum, row) => sum + row.numerals, 0);
}

function otherCells({ rows }: Sample): number {
  const row = rows.findLast(isData);
  return row ? row.cells.filter(Boolean).length - row.numerals : 0;
}

function isEven({ rows }: Sample): boolean {
  const first = rows.findIndex(isData);
  const header = first > 0 && !rows[first - 1].comment && rows[first - 1].cells.filter(Boolean).length >= 3;
  return (
    new Set(
      rows
        .filter((row, index) => isData(row) || (header && index === first - 1))
        .map(({ cells }) => cells.length),
    ).size === 1
  );
}

function countNumerals(cells: readonly string[]): number {
  return cells.map(plainNumeral).filter(isNumeral).length;
}

function splitRows(bytes: Buffer, delimiter: number): SampleRow[] {
  const fields = new Fields();
  const rows: SampleRow[] = [];
  let dataRows = 0;
  let dataCells = 0;
  for (
    let start = 0, line = 1;
    start < bytes.length && line <= SAMPLE_LINES && dataRows < SAMPLE_ROWS && dataCells < SAMPLE_CELLS;
    line++
  ) {
    let end = bytes.indexOf(LINE_FEED, start);
    const mark = commentMark(bytes, start, end);
    const firstLine = line;
    let closed = fields.splitRow(bytes, start + mark, end, delimiter);
    for (
      let joined = 1, further = end;
      !closed && !mark && joined < 50 && further + 1 < bytes.length;
      joined++
    ) {
      further = bytes.indexOf(LINE_FEED, further + 1);
      closed = fields.splitRow(bytes, start, further, delimiter);
      if (closed) [end, line] = [further, line + joined];
    }
    const cells = closed ? fields.texts() : [];
    const named = mark > 0 && mayBeName(bytes, start, mark) && countNumerals(cells.slice(1)) >= 2;
    start = end + 1;
    if (!cells.some(Boolean)) continue;
    if (named) cells[0] = `#${cells[0]}`;
    const row = {
      line: firstLine,
      lastLine: line,
      cells,
      comment: mark > 0 && !named,
      numerals: countNumerals(cells),
      data: false,
    };
    rows.push(row);
    if (!row.comment && row.numerals >= 2) {
      dataRows++;
      dataCells += cells.length;
    }
  }
  return rows;
}

/** Works out the decimal mark from the numbers that can be read only one way. `sure` is false if none tells. */
export function findNotation(cells: readonly string[], delimiter: number): Notation & { sure: boolean } {
  const marked = cells.filter((cell) => /[.,]/.test(cell) && isNumeral(cell));
  const clear = marked.filter((cell) => !Number.isNaN(parseUnambiguous(cell)));
  const votes = (point: number): number =>
    clear.filter((cell) => !Number.isNaN(parseWritten(cell, { point, grouped: true }))).length;
  const [forPoint, forComma] = [votes(POINT), votes(COMMA)];
  // Between commas, a few quoted lists such as "1,2" must not turn every 12.345 into thousands.
  const outnumbered = delimiter === COMMA && marked.filter((cell) => !cell.includes(',')).length >= forComma;
  if (forPoint + forComma > 0)
    return { point: forComma > forPoint && !outnumbered ? COMMA : POINT, grouped: true, sure: true };
  if (!marked.some((cell) => cell.includes(',')))
    return { ...PLAIN, either: delimiter === SEMICOLON, sure: true };
  return delimiter === COMMA
    ? { point: POINT, grouped: true, sure: false }
    : { point: COMMA, grouped: false, sure: delimiter === SEMICOLON };
}
