import { type Arrangement, renumberBonds } from '../../data/arrangement.ts';
import { pickRows } from '../../data/columns.ts';
import type { Chunk, ColumnSummary } from '../../data/dataset.ts';
import type { Column, Frame, NumberArray } from '../../data/frame.ts';
import { packedLabelsOf } from '../../data/packed-labels.ts';
import { extent, summariseColumn, summariseFrame } from '../../data/summary.ts';
import type { Page, StoredColumn, StoredFrame } from '../manifest.ts';
import { encodeColumns } from './encode-columns.ts';
import { encodePackedLabels } from './encode-packed-labels.ts';
import { gather } from './gather.ts';
import type { WriteQueue } from './write-queue.ts';

/** Every viewer reads the manifest first, so it takes only this many characters of a frame's classes. */
const CLASS_CHARACTERS = 2 ** 22;

/** A frame as a page lists it, but with its own columns. */
export type WrittenFrame = Omit<StoredFrame, 'columns' | 'rows' | 'ids'> & {
  columns: StoredColumn[];
  rows: StoredColumn;
  ids: StoredColumn;
};

/** Columns already written in the same order, by their values, such as those of a topology. */
export type WrittenColumns = WeakMap<object, StoredColumn>;

function numbers(values: NumberArray): Column {
  return { kind: 'number', values };
}

function pickColumn(column: Column, rows: Uint32Array): Column {
  if (column.kind === 'number') return numbers(gather(column.values, rows));
  if (column.kind === 'bigint' || column.labels.length > 0x100) return pickRows(column, rows);
  return { kind: 'text', values: gather(column.values, rows), labels: column.labels };
}

export function limitClasses<Summary extends ColumnSummary>(columns: readonly Summary[]): Summary[] {
  let left = CLASS_CHARACTERS;
  return columns.map((column) => {
    const characters = column.classes?.reduce((sum, { label }) => sum + label.length, 0) ?? 0;
    if (characters > left) return { ...column, classes: undefined };
    left -= characters;
    return column;
  });
}

export function toPage(written: readonly WrittenFrame[]): Page {
  const columns: StoredColumn[] = [];
  const places = new Map<string, number>();
  function placeOf(column: StoredColumn): number {
    const key = JSON.stringify([column.name, column.chunks]);
    const place = places.get(key) ?? columns.push(column) - 1;
    places.set(key, place);
    return place;
  }
  const frames = written.map((frame) => ({
    ...frame,
    columns: frame.columns.map(placeOf),
    rows: placeOf(frame.rows),
    ids: placeOf(frame.ids),
  }));
  return { columns, frames };
}

/** Queues the chunks of the balls in `order`. The result's lists fill as the writes end. */
export async function writeFrame(
  frame: Frame,
  { order, spacing, ids }: Arrangement,
  chunks: readonly Chunk[],
  queue: WriteQueue,
  { written = new WeakMap() as WrittenColumns, encode = encodeColumns },
): Promise<WrittenFrame> {
  async function writeChunks(encodeRun: (rows: Uint32Array) => Uint8Array): Promise<string[]> {
    const references: string[] = [];
    for (const [chunk, { first, count }] of chunks.entries()) {
      await queue.push(encodeRun(order.subarray(first, first + count)), (reference) => {
        references[chunk] = reference;
      });
    }
    return references;
  }

  async function writeColumn(name: string, column: Column, isRows = false): Promise<StoredColumn> {
    const known = written.get(column.values);
    if (known?.name === name) return known;
    const summary: ColumnSummary = isRows ? { name, kind: column.kind } : summariseColumn(name, column);
    // A column of one value is the same in any order, so a chunk of it is made once for each length.
    const isUniform = summary.classes?.[0]?.count === column.values.length;
    const made = new Map<number, Uint8Array<ArrayBuffer>>();
    function encodeRun(run: Uint32Array): Uint8Array {
      const packed = packedLabelsOf(column);
      if (packed) return encodePackedLabels(packed, run);
      const bytes =
        made.get(run.length)?.slice() ??
        encode([column.values === order ? numbers(run) : pickColumn(column, run)]);
      if (isUniform) made.set(run.length, bytes.slice());
      return bytes;
    }
    const stored = Object.assign(summary, { chunks: await writeChunks(encodeRun) });
    written.set(column.values, stored);
    return stored;
  }

  const boxes: number[] = [];
  const positions = await writeChunks((run) => {
    const axes = [frame.x, frame.y, frame.z].map((axis, slot) => gather(axis, run, slot));
    boxes.push(...axes.flatMap((values) => extent(values)));
    return encode(axes.map(numbers));
  });
  const all: StoredColumn[] = [];
  for (const [name, column] of frame.columns) all.push(await writeColumn(name, column));
  const columns = limitClasses(all);
  const rows = await writeColumn('', numbers(frame.rows ?? order), true);
  const stored: WrittenFrame = Object.assign(summariseFrame(frame, columns), {
    spacing,
    positions,
    boxes,
    columns,
    rows,
    ids: (ids && columns[[...frame.columns.values()].indexOf(ids)]) ?? rows,
  });
  const lists = { bonds: frame.bonds && renumberBonds(frame.bonds, order), bondOrders: frame.bondOrders };
  for (const name of ['bonds', 'bondOrders'] as const) {
    if (!lists[name]) continue;
    await queue.push(encodeColumns([numbers(lists[name])]), (reference) => {
      stored[name] = reference;
    });
  }
  return stored;
}
