import { allInOrder, inTurn } from '../async/time-slices.ts';
import { textColumn } from '../data/columns.ts';
import type { ChunkedFrame, FrameSummary } from '../data/dataset.ts';
import { type Description, NO_AXIS } from '../data/description.ts';
import { findColumn, numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { BallSet } from './ball-set.ts';
import { CSV_BYTE_ORDER_MARK, csvRow } from './csv.ts';
import { CsvWriter } from './csv-writer.ts';
import { type DataSource, loadField } from './data-source.ts';
import { pieceOf, type QueryScope } from './matching/matcher.ts';
import { type QueryField, ROWS } from './predicate.ts';
import { rankRows } from './rank-rows.ts';

const LINES_PER_BATCH = 8192;
const ROWS_PER_PIECE = 65_536;

export interface CsvOptions {
  /** The columns after the id. */
  names?: readonly string[];
  /** For programs and pipes, without the byte order mark and the carriage returns that spreadsheets want. */
  plain?: boolean;
  /** Starts each line, where one file holds several layers. */
  layer?: string;
  headed?: boolean;
  /** Further columns at the end. Their values are needed only for the given balls. */
  derived?: { names: string[]; columnsOf(chunk: number, balls: Uint32Array): Promise<Column[]> };
}

/** Lines in the order of the chunks, where their values lie side by side. */
interface Lines {
  bytes: Uint8Array;
  /** Where each line starts, and after them the end. */
  starts: Uint32Array;
  /** Each line's row in the file. */
  rows: Uint32Array;
}

function writeLines(
  columns: Column[],
  rows: ArrayLike<number>,
  balls: Uint32Array,
  writer: CsvWriter,
): Lines {
  const lines = { starts: new Uint32Array(balls.length + 1), rows: new Uint32Array(balls.length) };
  writer.length = 0;
  for (let line = 0; line < balls.length; line++) {
    writer.addRow(columns, balls[line]);
    lines.starts[line + 1] = writer.length;
    lines.rows[line] = rows[balls[line]];
  }
  return { ...lines, bytes: writer.bytes.slice(0, writer.length) };
}

async function gatherLines(
  scope: QueryScope,
  set: BallSet,
  fields: QueryField[],
  { plain, layer, derived }: CsvOptions,
): Promise<Lines[]> {
  const { source, frame } = scope;
  const writer = new CsvWriter(plain);
  const parts = await allInOrder(frame.chunks.length, async (chunk) => {
    const balls = (await loadField(source, frame, set, chunk)).values as Uint32Array;
    if (balls.length === 0) return [];
    const [rows, ...columns] = await Promise.all(
      [ROWS, ...fields].map((field) => pieceOf(scope, field as QueryField, chunk).load()),
    );
    if (derived) columns.push(...(await derived.columnsOf(chunk, balls)));
    if (layer !== undefined) columns.unshift(textColumn(rows.values.length, () => layer));
    const numbers = numbersOf(rows);
    return allInOrder(Math.ceil(balls.length / LINES_PER_BATCH), (batch) => {
      const own = balls.subarray(batch * LINES_PER_BATCH, (batch + 1) * LINES_PER_BATCH);
      return inTurn(() => writeLines(columns, numbers, own, writer));
    });
  });
  return parts.flat();
}

/** Pieces of the file, each for a run of its rows, and where in its piece the line of each row starts. */
function layOut(
  batches: readonly Lines[],
  rowCount: number,
): { pieces: Uint8Array<ArrayBuffer>[]; offsets: Uint32Array } {
  const offsets = new Uint32Array(
    rankRows(
      batches.map(({ rows }) => rows),
      rowCount,
    ),
  );
  for (const { rows, starts } of batches)
    for (let line = 0; line < rows.length; line++) offsets[rows[line]] = starts[line + 1] - starts[line];
  const pieces = Array.from({ length: Math.ceil(offsets.length / ROWS_PER_PIECE) }, (_, piece) => {
    let filled = 0;
    for (
      let row = piece * ROWS_PER_PIECE;
      row < (piece + 1) * ROWS_PER_PIECE && row < offsets.length;
      row++
    ) {
      const length = offsets[row];
      offsets[row] = filled;
      filled += length;
    }
    return new Uint8Array(filled);
  });
  return { pieces, offsets };
}

function placeLines({ bytes, starts, rows }: Lines, { pieces, offsets }: ReturnType<typeof layOut>): void {
  // Looked up apart from the copying, so that the processor can wait for many of them at once.
  const places = rows.map((row) => offsets[row]);
  for (let line = 0; line < rows.length; line++) {
    const piece = pieces[(rows[line] / ROWS_PER_PIECE) | 0];
    const end = starts[line + 1];
    for (let from = starts[line], to = places[line]; from < end; ) piece[to++] = bytes[from++];
  }
}

/** The coordinates, and then the file's other columns. */
export function exportedColumns(frame: FrameSummary, { axes }: Description): string[] {
  return [...new Set([...axes.filter((axis) => axis !== NO_AXIS), ...frame.columns.map(({ name }) => name)])];
}

/** In the file's order. The first column is the file's id or, where it has none, the data row counted from 0. */
export async function* exportBalls(
  source: DataSource,
  frame: ChunkedFrame,
  balls: BallSet,
  options: CsvOptions = {},
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { description } = source.dataset;
  const { names = exportedColumns(frame, description), plain, layer, headed = true } = options;
  const idName = findColumn(frame, description.roles.id)?.name;
  const others = names.filter((name) => name !== idName);
  const batches = await gatherLines({ source, frame }, balls, [idName ?? ROWS, ...others], options);
  const unused = (name: string): string => (names.includes(name) ? unused(`_${name}`) : name);
  const header = csvRow([
    ...(layer === undefined ? [] : [unused('layer')]),
    idName ?? unused('row'),
    ...others,
    ...(options.derived?.names.map(unused) ?? []),
  ]);
  if (headed)
    yield new TextEncoder().encode(plain ? `${header.slice(0, -2)}\n` : CSV_BYTE_ORDER_MARK + header);
  const layout = await inTurn(() => layOut(batches, frame.count + frame.skipped));
  for (const batch of batches.splice(0)) await inTurn(() => placeLines(batch, layout));
  yield* layout.pieces.filter(({ length }) => length > 0);
}
