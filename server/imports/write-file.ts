import type { Description } from '#shared/data/description';
import { SEGMENT_BALLS } from '#shared/data/levels';
import { readFrames } from '../formats/read-frames.ts';
import type { ReadOptions, Source } from '../formats/reader.ts';
import { withProgress } from './sources.ts';
import { createImportThreads } from './still/threads.ts';
import { type WritingHost, writeStill } from './still/write-still.ts';
import { type Writing, writeFrames } from './write-frames.ts';

export interface FileWriting extends ReadOptions {
  scratchDirectory: string;
  /** Reading stops after this frame. */
  lastFrame?: number;
  /** Told what the file holds once its first frame or batch is read, before that is stored. */
  onDescribed?(description: Description): void;
  /** Takes the frames in place of `writeFrames`, unless the first comes in batches. */
  writeWhole?: typeof writeFrames;
}

/** Reads a file, with its parts, into chunks. */
export async function writeFile(file: Source, given: FileWriting, host: WritingHost): Promise<Writing> {
  const {
    scratchDirectory,
    lastFrame,
    parts = [],
    batchRows = SEGMENT_BALLS,
    writeWhole = writeFrames,
  } = given;
  const sources = [file, ...parts];
  const threads = createImportThreads();
  const total = sources.reduce((sum, { size = 0 }) => sum + size, 0);
  let bytesRead = 0;
  const shareRead = (): number => (total > 0 ? Math.min(1, bytesRead / total) : 0);
  let inBatches = false;
  function counting(source: Source): Source {
    let lastShare = 0;
    return withProgress(source, (share) => {
      bytesRead += (share - lastShare) * (source.size ?? 0);
      lastShare = share;
      if (!inBatches) void host.report?.({ share: shareRead() });
    });
  }
  const counted = sources.map(counting);
  const frames = readFrames(counted[0], {
    ...given,
    parts: counted.slice(1),
    batchRows,
    decodeLaz: threads.decodeLaz,
  });
  try {
    const first = await frames.next();
    if (!first.done) given.onDescribed?.(first.value.description);
    if (first.done || !first.value.unfinished) return await writeWhole(frames, host, { first, lastFrame });
    inBatches = true;
    return await writeStill(first.value, frames, { batchRows, threads, scratchDirectory, shareRead }, host);
  } finally {
    await Promise.all([frames.return(undefined as unknown as Description), threads.close()]);
  }
}
