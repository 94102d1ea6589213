import { type Arrangement, arrange, renumberBonds } from './arrangement.ts';
import { encodeColumns } from './codec.ts';
import { pickRows } from './columns.ts';
import type { WriteBlob } from './dataset.ts';
import type { Description } from './description.ts';
import type { Column, Frame, NumberArray } from './frame.ts';
import { chunksOf } from './levels.ts';
import { encodeIndex, type Manifest, type Page, type StoredColumn, type StoredFrame } from './manifest.ts';
import { summariseColumn, summarisePositions } from './summary.ts';
import { createWriteQueue } from './write-queue.ts';

/** A page closes at about this many hashes and classes, which keeps it to some tens of kilobytes. */
const PAGE_ENTRIES = 2000;
/** What a frame's or column's own numbers count for against that. */
const OVERHEAD_ENTRIES = 8;
/** Every viewer reads the manifest first, so it takes only this many characters of a frame's classes. */
const CLASS_CHARACTERS = 2 ** 22;

export interface DatasetWriter {
  /** Resolves when the next frame may be added. The frame's arrays must not change afterwards. */
  add(frame: Frame, description: Description): Promise<void>;
  /** Stores a manifest of the frames so far and gives its hash. Call it between `add`s, as often as wanted. */
  manifest(extra?: Partial<Pick<Manifest, 'description' | 'source'>>): Promise<string>;
}

type WrittenFrame = Omit<StoredFrame, 'columns' | 'rows' | 'ids'> & {
  columns: StoredColumn[];
  rows: StoredColumn;
  ids: StoredColumn;
};

function numbers(values: NumberArray): Column {
  return { kind: 'number', values };
}

function toPage(written: readonly WrittenFrame[]): Page {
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

/** Turns frames, one at a time, into chunks in spatial order and the manifest that lists them. */
export function createDatasetWriter(writeBlob: WriteBlob): DatasetWriter {
  const queue = createWriteQueue(writeBlob);
  const pages: Manifest['pages'] = [];
  let unpaged: WrittenFrame[] = [];
  let entries = 0;
  let classCharacters = 0;
  let described: Description | undefined;
  let arrangement: Arrangement | undefined;
  /** Columns already written in the current order, by their values, such as those of a topology. */
  let written = new WeakMap<object, StoredColumn>();

  /** The list fills as the writes end. */
  async function writeChunks(order: Uint32Array, pick: (rows: Uint32Array) => Column[]): Promise<string[]> {
    const hashes: string[] = [];
    for (const [chunk, { first, count }] of chunksOf(order.length).entries()) {
      await queue.push(encodeColumns(pick(order.subarray(first, first + count))), (hash) => {
        hashes[chunk] = hash;
      });
      entries++;
    }
    return hashes;
  }

  async function writeColumn(name: string, column: Column, order: Uint32Array): Promise<StoredColumn> {
    const known = written.get(column.values);
    if (known?.name === name) return known;
    const summary = summariseColumn(name, column);
    const characters = summary.classes?.reduce((sum, { label }) => sum + label.length, 0) ?? 0;
    if (classCharacters + characters > CLASS_CHARACTERS) summary.classes = undefined;
    else classCharacters += characters;
    const stored = { ...summary, chunks: await writeChunks(order, (rows) => [pickRows(column, rows)]) };
    written.set(column.values, stored);
    entries += OVERHEAD_ENTRIES + (summary.classes?.length ?? 0);
    return stored;
  }

  async function writeRows({ rows }: Frame, order: Uint32Array): Promise<StoredColumn> {
    const stored = written.get(rows ?? order) ?? {
      name: '',
      kind: 'number',
      chunks: await writeChunks(order, (run) => [rows ? pickRows(numbers(rows), run) : numbers(run)]),
    };
    written.set(rows ?? order, stored);
    return stored;
  }

  async function closePage(): Promise<void> {
    await queue.drain();
    pages.push({ hash: await writeBlob(encodeIndex(toPage(unpaged))), frameCount: unpaged.length });
    unpaged = [];
    entries = 0;
  }

  async function add(frame: Frame, description: Description): Promise<void> {
    if (entries >= PAGE_ENTRIES) await closePage();
    described = description;
    classCharacters = 0;
    const idName = description.roles.id;
    const earlier = arrangement;
    arrangement = arrange(frame, idName === undefined ? undefined : frame.columns.get(idName), earlier);
    const { order, spacing, ids } = arrangement;
    if (order !== earlier?.order) written = new WeakMap();

    const axes = [frame.x, frame.y, frame.z].map(numbers);
    const positions = await writeChunks(order, (run) => axes.map((axis) => pickRows(axis, run)));
    const columns: StoredColumn[] = [];
    for (const [name, column] of frame.columns) columns.push(await writeColumn(name, column, order));
    const rows = await writeRows(frame, order);
    const stored: WrittenFrame = {
      count: order.length,
      skipped: frame.skipped ?? 0,
      ...summarisePositions(frame),
      spacing,
      cell: frame.cell,
      time: Number.isFinite(frame.time) ? frame.time : undefined,
      values: frame.values,
      positions,
      columns,
      rows,
      ids: (ids && columns.find(({ name }) => name === idName)) ?? rows,
    };
    if (frame.bonds) {
      await queue.push(encodeColumns([numbers(renumberBonds(frame.bonds, order))]), (hash) => {
        stored.bonds = hash;
      });
    }
    if (frame.bondOrders) {
      await queue.push(encodeColumns([numbers(frame.bondOrders)]), (hash) => {
        stored.bondOrders = hash;
      });
    }
    unpaged.push(stored);
    entries += OVERHEAD_ENTRIES + Object.keys(frame.values ?? {}).length;
  }

  async function manifest({ description = described, source }: Partial<Manifest> = {}): Promise<string> {
    if (!description || unpaged.length === 0) throw new Error('A layer needs at least one frame.');
    await queue.drain();
    return writeBlob(encodeIndex({ description, source, pages, lastPage: toPage(unpaged) }));
  }

  return { add, manifest };
}
