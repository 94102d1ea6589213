import type { Column } from '#shared/data/frame';
import { FormatError } from '../format-error.ts';
import { isBlank } from '../frames/atoms.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import type { Input } from '../input/input.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { findLayout, type Layout } from '../table/layout.ts';
import { commentMark } from '../table/sample.ts';
import { TableRows } from '../table/table-rows.ts';
import { Lines } from '../text/lines.ts';

const HEAD_BYTES = 2 ** 18;
const MAX_LINES_IN_ROW = 1000;

async function gatherRows(
  input: Input,
  options: ReadOptions,
  textFields: readonly number[] = [],
): Promise<{ layout: Layout; columns: Map<string, Column> }> {
  const lines = new Lines(input);
  const layout = findLayout(input, await lines.peek(HEAD_BYTES), options.columns);
  while (lines.number < layout.linesBefore && lines.next());
  const rows = new TableRows(lines, layout, textFields);
  const split = (): boolean => rows.fields.splitRow(lines.bytes, lines.start, lines.end, layout.delimiter);
  const addLine = (): boolean => {
    if (commentMark(lines.bytes, lines.start, lines.end) > 0) return true;
    const closed = split();
    if (!closed) return false;
    rows.add();
    rows.addPlain();
    return true;
  };
  while (await lines.each(addLine)) {
    const first = lines.number;
    do {
      if (lines.number - first > MAX_LINES_IN_ROW || !(await lines.join())) {
        throw new FormatError(input.name, `line ${first}`, 'a quote opens here and never closes');
      }
    } while (!addLine());
  }
  const columns = rows.finish();
  const { respelledFields } = rows;
  if (respelledFields.length === 0 || !input.reopen) return { layout, columns };
  // Codes such as 250.0 and 250.00 differ, and keeping every number's spelling would slow all other tables.
  columns.clear();
  const again = await input.reopen();
  return gatherRows(again, options, [...textFields, ...respelledFields]).finally(() => again.close());
}

/** CSV, TSV and point text. */
export async function* readTable(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const { layout, columns } = await gatherRows(input, options);
  for (const [name, column] of columns) {
    if (/^column \d+$/.test(name) && !layout.axes.includes(name) && isBlank(column)) columns.delete(name);
  }
  const scanned =
    layout.header.length === 0 || layout.names.some((name) => /^(scalar.)?intensity$/i.test(name));
  const { frame, description } = parsedFrameOf(columns, layout.axes, scanned ? 'scan' : 'table');

  description.axisChoices = [...columns].filter(([, { kind }]) => kind === 'number').map(([name]) => name);
  yield { frame, description };
}
