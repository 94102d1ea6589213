import { Piscina } from 'piscina';
import { type WrittenSegment, writeSegment } from '#shared/chunks/writing/segment-writer';
import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { pickBalls } from '#shared/data/join-frames';
import { hashOf } from '../../blobs/packing.ts';
import { decodeLaz, type LazChunks } from '../../formats/readers/las/laz-chunks.ts';
import { buffersOf, release } from './buffers.ts';
import { type Cells, findCells, sortIntoBuckets } from './cells.ts';

export interface CellsTask {
  frame: Frame;
  cells: Cells;
}

export interface SortedIntoCells {
  frame: Frame;
  /** Where each cell's balls start, and after them the end. */
  starts: Uint32Array;
}

export interface SegmentTask {
  frame: Frame;
  description: Description;
}

export interface EncodedSegment extends WrittenSegment {
  /** All that it names, which are still to be stored. */
  blobs: Uint8Array[];
}

/** Has a thread hand a result's buffers over without copying them. */
function moved<Result extends object>(result: Result, buffers: ArrayBufferLike[]): Result {
  const transfer = {
    [Piscina.transferableSymbol]: buffers,
    [Piscina.valueSymbol]: result,
  };
  return Piscina.move(transfer as never) as Result;
}

export async function encodeSegment({ frame, description }: SegmentTask): Promise<EncodedSegment> {
  const blobs = new Map<string, Uint8Array>();
  const written = await writeSegment(frame, description, true, async (bytes) => {
    const hash = hashOf(bytes);
    blobs.set(hash, bytes);
    return hash;
  });
  return { ...written, blobs: [...blobs.values()] };
}

export async function segment(task: SegmentTask): Promise<EncodedSegment> {
  const encoded = await encodeSegment(task);
  release(task.frame);
  return moved(
    encoded,
    encoded.blobs.map(({ buffer }) => buffer),
  );
}

export function sortIntoCells({ frame, cells }: CellsTask): SortedIntoCells {
  const { rows, starts } = sortIntoBuckets(findCells(cells, frame), cells.count);
  return { frame: pickBalls(frame, rows), starts };
}

export function cells(task: CellsTask): SortedIntoCells {
  const sorted = sortIntoCells(task);
  release(task.frame);
  return moved(sorted, buffersOf(sorted.frame));
}

export async function laz(chunks: LazChunks): Promise<Uint8Array | undefined> {
  const records = await decodeLaz(chunks);
  return records && moved(records, [records.buffer]);
}
