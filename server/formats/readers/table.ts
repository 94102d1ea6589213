import type { Column } from '#shared/data/frame';
import { rowsInBatch } from '../batches.ts';
import { FormatError } from '../format-error.ts';
import { isBlank } from '../frames/atoms.ts';
import { namedAxes, plainName } from '../frames/axes.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import type { Input } from '../input/input.ts';
import { MAX_BALLS } from '../limits.ts';
import type { ParsedFrame, ReaderOptions } from '../reader.ts';
import { findLayout, isPointText, type Layout } from '../table/layout.ts';
import { commentMark } from '../table/sample.ts';
import { tableFrame } from '../table/table-frame.ts';
import { TableRows } from '../table/table-rows.ts';
import { LINE_FEED } from '../text/characters.ts';
import { Lines } from '../text/lines.ts';

const HEAD_BYTES = 2 ** 18;
const MAX_LINES_IN_ROW = 1000;
const INTENSITY = /^(scalar )?intensity$/;
const FEWEST_SCANNED = 50_000;
/** The columns that scanners and their programs write beside the coordinates. */
const SCANNED =
  /^([rgb]f?|red|green|blue|infrared|n ?[xyz]|classification|ring|synthetic|key ?point|withheld|overlap|user data|column \d+)$|scalar|normal|return|scan|time|flight|source|reflect|amplitude/;

/** Adds rows until so many wait, and says whether it stopped for that. */
async function gatherRows(lines: Lines, layout: Layout, rows: TableRows, most: number): Promise<boolean> {
  const { input } = lines;
  let isClosed = true;
  const split = (): boolean => rows.fields.splitRow(lines.bytes, lines.start, lines.end, layout.delimiter);
  const addLine = (): boolean => {
    const mark = commentMark(lines.bytes, lines.start, lines.end);
    isClosed = mark > 0 || split();
    if (!isClosed) return false;
    if (mark > 0) rows.addMarked(mark);
    else rows.add();
    rows.addPlain(most);
    return rows.waiting < most;
  };
  while (rows.waiting < most && (await lines.each(addLine))) {
    if (isClosed) break;
    const first = lines.number;
    const fail = (cause: string): FormatError => new FormatError(input.name, `line ${first}`, cause);
    let rowsInside = Number(rows.resemblesRow(lines.text()));
    do {
      const joinedAt = lines.end + 1 - lines.start;
      if (lines.number - first > MAX_LINES_IN_ROW || !(await lines.join()))
        throw fail('a quote opens here and never closes');
      // A cell of several lines leaves at most one of them with all the coordinates.
      if (rows.resemblesRow(lines.text(joinedAt)) && ++rowsInside > 1)
        throw fail(
          'a quote opens here and never closes in its row; remove it, or write it twice inside quotes',
        );
    } while (!addLine() && !isClosed);
  }
  return rows.waiting >= most;
}

/** A few too many, where the file's size is known and its lines are like those of its head. */
function guessRows({ ranges }: Input, head: Buffer): number {
  let lines = 0;
  for (let at = head.indexOf(LINE_FEED); at >= 0; at = head.indexOf(LINE_FEED, at + 1)) lines++;
  return Math.min(MAX_BALLS, Math.ceil(1.1 * lines * ((ranges?.size ?? 0) / head.length)));
}

/** CSV, TSV and point text. */
export async function* readTable(input: Input, options: ReaderOptions): AsyncGenerator<ParsedFrame> {
  input.keep?.();
  const lines = new Lines(input);
  const head = await lines.peek(HEAD_BYTES);
  const layout = findLayout(input, head, options);
  options.onTextTable?.();
  while (lines.number < layout.linesBefore && lines.next());
  const rows = new TableRows(lines, layout, options.hindsight);
  const most = rowsInBatch(layout.names.length, options);
  let blank = layout.names.filter((name) => /^column \d+$/.test(name) && !layout.axes.includes(name));
  for (let isFirst = true, unfinished = true; unfinished; isFirst = false) {
    rows.expect(Math.min(most, isFirst ? guessRows(input, head) : most));
    unfinished = await gatherRows(lines, layout, rows, most);
    const kind = isScan(input.name, layout, rows.waiting) ? 'scan' : 'table';
    const columns = rows.take(!unfinished);
    blank = blank.filter((name) => isBlank(columns.get(name) as Column));
    if (isFirst && !unfinished) for (const name of blank) columns.delete(name);
    // The first batch settles the units.
    const { frame, description } = isFirst
      ? tableFrame(input, columns, layout.axes, kind)
      : parsedFrameOf(columns, layout.axes, kind);
    yield { frame, description: { ...description, header: layout.headerLine }, unfinished, blank };
  }
}

/**
 * Scanners write no header, or x, y and z as point text, or very many points with only columns of their own.
 * Microscopes and spectrometers measure an intensity too, so that column counts neither way.
 */
function isScan(name: string, { header, names, axes }: Layout, rows: number): boolean {
  if (header.length === 0) return true;
  if (!namedAxes(names)?.sure) return false;
  const others = names
    .filter((name) => !axes.includes(name))
    .map(plainName)
    .filter((name) => !INTENSITY.test(name));
  const isScanned = others.every((name) => SCANNED.test(name));
  return isScanned && (isPointText(name) || (rows >= FEWEST_SCANNED && others.length > 0));
}
