import { arrange } from '../../data/arrangement.ts';
import type { FrameFacts, WriteBlob } from '../../data/dataset.ts';
import type { Description } from '../../data/description.ts';
import type { Frame } from '../../data/frame.ts';
import { pickBalls } from '../../data/join-frames.ts';
import { chunksOf, LENT_STRIDE } from '../../data/levels.ts';
import { extent } from '../../data/summary.ts';
import { inlining } from '../chunk-references.ts';
import type { Manifest, StoredColumn, StoredSegment } from '../manifest.ts';
import { encodeBriefly } from './encode-columns.ts';
import { encodeIndex } from './encode-index.ts';
import { limitClasses, toPage, writeFrame } from './frame-writer.ts';
import { createWriteQueue } from './write-queue.ts';

/** Enough for a chunk whose values are all the same. */
const INLINE_BYTES = 256;

export interface WrittenSegment {
  entry: StoredSegment;
  /** Of all the balls that it was given. */
  facts: FrameFacts;
  /** An even sample of those, which it has not stored. */
  lent?: Frame;
}

/** Stores balls with numbered rows as one segment. One that `lends` leaves its coarsest balls to the caller. */
export async function writeSegment(
  frame: Frame,
  description: Description,
  lends: boolean,
  writeBlob: WriteBlob,
): Promise<WrittenSegment> {
  const lent = lends ? Math.ceil(frame.x.length / LENT_STRIDE) : 0;
  const count = frame.x.length - lent;
  const { order, spacing } = arrange(
    frame,
    { ...description, roles: {} },
    undefined,
    lends ? LENT_STRIDE : undefined,
  );
  const queue = createWriteQueue(inlining(writeBlob, INLINE_BYTES));
  const written = await writeFrame(
    frame,
    { order: order.subarray(lent), spacing },
    chunksOf(count, lent),
    queue,
    { encode: encodeBriefly },
  );
  await queue.drain();
  const { positions, boxes, rows, ids, bonds, bondOrders, ...facts } = written;
  const columns = facts.columns.map(({ name, kind, chunks }) => ({ name, kind, chunks }));
  const page = toPage([{ ...written, count, lent, columns, boxes: undefined }]);
  return {
    entry: {
      hash: await writeBlob(encodeIndex(page)),
      count,
      lent,
      level: 0,
      stride: 1,
      boxes,
      rows: extent(frame.rows as Uint32Array),
      bonds,
      bondOrders,
    },
    facts: { ...facts, columns: facts.columns.map(({ chunks: _, ...summary }) => summary) },
    lent: lends ? pickBalls(frame, order.subarray(0, lent)) : undefined,
  };
}

export interface SegmentedStill extends Pick<Manifest, 'description' | 'source'> {
  segments: StoredSegment[];
  facts: FrameFacts;
  /** Whether no value of the id column comes twice. */
  uniqueIds: boolean;
}

/** Stores the manifest of one frame that is made of segments, and gives its hash. */
export function writeSegmentList(
  { description, source, segments, facts, uniqueIds }: SegmentedStill,
  writeBlob: WriteBlob,
): Promise<string> {
  const columns = limitClasses(facts.columns).map((summary): StoredColumn => ({ ...summary, chunks: [] }));
  const rows: StoredColumn = { name: '', kind: 'number', chunks: [] };
  const ids = columns.find(({ name }) => uniqueIds && name === description.roles.id) ?? rows;
  const lastPage = toPage([{ ...facts, positions: [], columns, rows, ids, segments }]);
  return writeBlob(encodeIndex({ description, source, pages: [], lastPage }));
}
