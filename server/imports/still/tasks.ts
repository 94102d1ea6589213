import { Piscina } from 'piscina';
import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { type WrittenSegment, writeSegment } from '#shared/data/segment-writer';
import { hashOf } from '../../blobs/packing.ts';
import { decodeLaz, type LazChunks } from '../../formats/binary/laz-chunks.ts';

export interface SegmentTask {
  frame: Frame;
  description: Description;
}

export interface EncodedSegment extends WrittenSegment {
  /** All that it names, which are still to be stored. */
  blobs: Uint8Array[];
}

/** Has a thread hand a result's buffers over without copying them. */
function moved<Result extends object>(result: Result, views: Uint8Array[]): Result {
  const transfer = {
    [Piscina.transferableSymbol]: views.map(({ buffer }) => buffer),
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
  return moved(encoded, encoded.blobs);
}

export async function laz(chunks: LazChunks): Promise<Uint8Array | undefined> {
  const records = await decodeLaz(chunks);
  return records && moved(records, [records]);
}
