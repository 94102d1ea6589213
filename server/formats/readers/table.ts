import type { Column } from '#shared/data/frame';
import { extensionOf } from '#shared/sync/pair-files';
import { FormatError } from '../format-error.ts';
import { isBlank } from '../frames/atoms.ts';
import { namedAxes } from '../frames/axes.ts';
import type { Input } from '../input/input.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { findLayout, type Layout } from '../table/layout.ts';
import { commentMark } from '../table/sample.ts';
import { tableFrame } from '../table/table-frame.ts';
import { TableRows } from '../table/table-rows.ts';
import { Lines } from '../text/lines.ts';

const HEAD_BYTES = 2 ** 18;
const MAX_LINES_IN_ROW = 1000;
const POINT_TEXT = ['xyz', 'pts', 'asc'];
const FEWEST_SCANNED = 50_000;

async function gatherRows(
  input: Input,
  options: ReadOptions,
  textFields: readonly number[] = [],
): Promise<{ layout: Layout; columns: Map<string, Column> }> {
  const reopen = textFields.length === 0 && input.replayable();
  const lines = new Lines(input);
  const layout = findLayout(input, await lines.peek(HEAD_BYTES), options);
  while (lines.number < layout.linesBefore && lines.next());
  const rows = new TableRows(lines, layout, textFields);
  const split = (): boolean => rows.fields.splitRow(lines.bytes, lines.start, lines.end, layout.delimiter);
  const addLine = (): boolean => {
    const mark = commentMark(lines.bytes, lines.start, lines.end);
    if (mark > 0) rows.addMarked(mark);
    else if (split()) rows.add();
    else return false;
    rows.addPlain();
    return true;
  };
  while (await lines.each(addLine)) {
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
    } while (!addLine());
  }
  const columns = rows.finish();
  const { respelledFields } = rows;
  if (respelledFields.length === 0 || !reopen) return { layout, columns };
  // Codes such as 250.0 and 250.00 differ, and keeping every number's spelling would slow all other tables.
  columns.clear();
  const again = await reopen();
  return gatherRows(again, options, [...textFields, ...respelledFields]).finally(() => again.close());
}

/** CSV, TSV and point text. */
export async function* readTable(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const { layout, columns } = await gatherRows(input, options);
  for (const [name, column] of columns) {
    if (/^column \d+$/.test(name) && !layout.axes.includes(name) && isBlank(column)) columns.delete(name);
  }
  const rows = columns.get(layout.axes[0])?.values.length ?? 0;
  const kind = isScan(input.name, layout, rows) ? 'scan' : 'table';
  const { frame, description } = tableFrame(input, columns, layout.axes, kind);
  yield { frame, description: { ...description, header: layout.headerLine } };
}

/** Scanners write no header, or else x, y and z with an intensity, for very many points or as point text. */
function isScan(name: string, { header, names }: Layout, rows: number): boolean {
  if (header.length === 0) return true;
  const lit = namedAxes(names)?.sure === true && names.some((name) => /^(scalar.)?intensity$/i.test(name));
  return lit && (rows >= FEWEST_SCANNED || POINT_TEXT.includes(extensionOf(name)));
}
