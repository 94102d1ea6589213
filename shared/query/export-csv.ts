import { allInOrder, inTurn } from '../async/time-slices.ts';
import type { ChunkedFrame } from '../data/dataset.ts';
import { findColumn, numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { BallSet } from './ball-set.ts';
import { CSV_BYTE_ORDER_MARK, csvRow } from './csv.ts';
import { CsvWriter } from './csv-writer.ts';
import { type DataSource, loadField } from './data-source.ts';

const LINES_PER_BATCH = 8192;
const ROWS_PER_PIECE = 65_536;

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

/** Without an `idName`, each line starts with its row. */
async function gatherLines(
  source: DataSource,
  frame: ChunkedFrame,
  set: BallSet,
  names: string[],
  idName?: string,
): Promise<Lines[]> {
  const writer = new CsvWriter();
  const parts = await allInOrder(frame.chunks.length, async (chunk) => {
    const balls = (await loadField(source, frame, set, chunk)).values as Uint32Array;
    if (balls.length === 0) return [];
    const [{ x, y, z }, rows, first, ...others] = await Promise.all([
      source.load(frame.positions(chunk)),
      source.load(frame.rows(chunk)),
      source.load(idName === undefined ? frame.rows(chunk) : frame.column(idName, chunk)),
      ...names.map((name) => loadField(source, frame, name, chunk)),
    ]);
    const columns = [first, ...[x, y, z].map((values): Column => ({ kind: 'number', values })), ...others];
    const numbers = numbersOf(rows);
    return allInOrder(Math.ceil(balls.length / LINES_PER_BATCH), (batch) => {
      const own = balls.subarray(batch * LINES_PER_BATCH, (batch + 1) * LINES_PER_BATCH);
      return inTurn(() => writeLines(columns, numbers, own, writer));
    });
  });
  return parts.flat();
}

/** Pieces of the file, each for a run of its rows, and where in its piece the line of each row starts. */
function layOut(batches: readonly Lines[]): { pieces: Uint8Array<ArrayBuffer>[]; offsets: Uint32Array } {
  let last = 0;
  for (const { rows } of batches)
    for (let line = 0; line < rows.length; line++) last = Math.max(last, rows[line]);
  const offsets = new Uint32Array(last + 1);
  for (const { rows, starts } of batches)
    for (let line = 0; line < rows.length; line++) offsets[rows[line]] = starts[line + 1] - starts[line];
  const pieces = Array.from({ length: Math.ceil(offsets.length / ROWS_PER_PIECE) }, (_, piece) => {
    let filled = 0;
    for (let row = piece * ROWS_PER_PIECE; row < (piece + 1) * ROWS_PER_PIECE && row <= last; row++) {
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

/** In the file's order. The first column is the file's id or, where it has none, the data row counted from 0. */
export async function* exportBalls(
  source: DataSource,
  frame: ChunkedFrame,
  balls: BallSet,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { axes, roles } = source.dataset.description;
  const idName = findColumn(frame, roles.id)?.name;
  const others = frame.columns
    .map(({ name }) => name)
    .filter((name) => name !== idName && !axes.includes(name));
  const batches = await gatherLines(source, frame, balls, others, idName);
  let rowName = 'row';
  while ([...axes, ...others].includes(rowName)) rowName = `_${rowName}`;
  yield new TextEncoder().encode(CSV_BYTE_ORDER_MARK + csvRow([idName ?? rowName, ...axes, ...others]));
  const layout = await inTurn(() => layOut(batches));
  for (const batch of batches.splice(0)) await inTurn(() => placeLines(batch, layout));
  yield* layout.pieces.filter(({ length }) => length > 0);
}
