import { greatest, range } from 'd3-array';
import { cellText } from '../../columns/from-cells.ts';
import { list, quote } from '../../format-error.ts';
import { namedAxes } from '../../frames/axes.ts';
import { Input } from '../../input/input.ts';
import { refusingDamage } from '../../input/library-errors.ts';
import { wholeFile } from '../../input/ranges.ts';
import { MAX_WORKBOOK_BYTES } from '../../limits.ts';
import type { Hindsight, ParsedFrame, ReaderOptions } from '../../reader.ts';
import { readTable } from '../table.ts';

type Rows = readonly (readonly unknown[])[];
type Span = NonNullable<Hindsight['sheetSpan']>;

const HEAD_ROWS = 30;

function countNumbers(rows: Rows): number {
  return rows.reduce((sum, row) => sum + row.filter((cell) => typeof cell === 'number').length, 0);
}

function namesAxes(rows: Rows): boolean {
  const head = rows.slice(0, HEAD_ROWS);
  return head.some((row) => namedAxes(row.map(cellText))) && countNumbers(head) > 1;
}

/** The library rounds a day's fraction down to the millisecond, and gives a time without a date the day zero. */
function momentText(moment: Date): string {
  const whole = moment.getUTCMilliseconds() === 999 ? new Date(moment.getTime() + 1) : moment;
  return cellText(whole).replace(/^1899-12-30(?:T(.*)Z)?$/, (_, time = '00:00:00') => time);
}

/** Widens a span of columns to hold the rows' values. */
function spanOf(rows: Rows, [first, end]: Span = [Infinity, 0]): Span {
  const isFilled = (cell: unknown): boolean => cell != null;
  for (const row of rows) {
    if (!row.some(isFilled)) continue;
    first = Math.min(first, row.findIndex(isFilled));
    end = Math.max(end, row.findLastIndex(isFilled) + 1);
  }
  return [first, end];
}

/** A sheet as tab-separated lines, one a row, since titles, totals and remarks are those of any table. */
async function* linesOf(
  input: Input,
  rows: Rows,
  rest: AsyncGenerator<Rows>,
  [first, end]: Span,
  hindsight: Hindsight,
): AsyncGenerator<Buffer> {
  const columns = range(first, end);
  // Beside text such as 1,5 a number such as 1.234 would pass for thousands.
  const hasCommas = rows.some((row) =>
    row.some((cell) => typeof cell === 'string' && /^-?[\d.]+,\d/.test(cell)),
  );
  const spell = (cell: unknown): string => {
    if (typeof cell === 'number') return hasCommas ? String(cell).replace(/\.\d{3}$/, '$&0') : String(cell);
    if (cell instanceof Date) return momentText(cell);
    const text = cellText(cell).replace(/\s+/g, ' ');
    return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
  };
  for (let piece: Rows | undefined = rows; piece; ) {
    hindsight.sheetSpan = spanOf(piece, hindsight.sheetSpan);
    hindsight.isLate ||= hindsight.sheetSpan[0] < first || hindsight.sheetSpan[1] > end;
    yield Buffer.from(piece.map((row) => `${columns.map((at) => spell(row[at])).join('\t')}\n`).join(''));
    piece = (await refusingDamage(input, 'XLSX', () => rest.next())).value;
  }
}

/** One sheet of a workbook: the first that names coordinates, or else the one with most numbers in its first piece. */
export async function* readXlsx(input: Input, options: ReaderOptions): AsyncGenerator<ParsedFrame> {
  input.keep?.();
  const bytes = await wholeFile(input, 'a zip, as XLSX is,', MAX_WORKBOOK_BYTES);
  const { openWorkbook } = await import('./workbook.ts');
  const { heads, rest } = await refusingDamage(input, 'XLSX or zip', () =>
    openWorkbook(input.asWhole, bytes),
  );
  const filled = heads.filter(({ data }) => data.length > 0);
  const choices = filled.map(({ sheet }) => sheet);
  if (filled.length === 0) throw input.asWhole.fail('the workbook is empty');
  const chosen =
    options.sheet === undefined
      ? (filled.find(({ data }) => namesAxes(data)) ?? greatest(filled, ({ data }) => countNumbers(data)))
      : filled.find(({ sheet }) => sheet === options.sheet);
  if (!chosen)
    throw input.asWhole.fail(
      `there is no sheet ${quote(options.sheet ?? '')}; the sheets are ${list(choices)}`,
    );
  if (choices.length > 1 && options.sheet === undefined)
    input.notices.add(`Took the sheet ${quote(chosen.sheet)}, of ${list(choices)}.`);
  const { hindsight } = options;
  const span = spanOf(chosen.data, hindsight.sheetSpan);
  const text = new Input(input.name, linesOf(input, chosen.data, rest(chosen), span, hindsight));
  for await (const parsed of readTable(text, options)) {
    for (const notice of text.notices) input.notices.add(notice);
    yield { ...parsed, description: { ...parsed.description, sheet: { name: chosen.sheet, choices } } };
  }
  // Columns without a header are named by their places, which have then moved.
  if (hindsight.sheetSpan?.[0] !== span[0]) hindsight.isText.clear();
}
