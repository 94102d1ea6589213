import type { Description } from '#shared/data/description';
import { SEGMENT_BALLS } from '#shared/data/levels';
import { readFrames } from '../formats/read-frames.ts';
import type { ReadFrame, ReadOptions, Source } from '../formats/reader.ts';
import { withProgress } from './sources.ts';
import { createImportThreads } from './still/threads.ts';
import { type WritingHost, writeStill } from './still/write-still.ts';
import { type Frames, type Writing, writeFrames } from './write-frames.ts';

export interface FileWriting extends ReadOptions {
  scratchDirectory: string;
  /** Reading stops after this frame. */
  lastFrame?: number;
  /** Told what the file holds once its first frame or batch is read, before that is stored. */
  onDescribed?(description: Description): void;
}

/** Reads a file, with its parts, into chunks. */
export function writeFile(file: Source, given: FileWriting, host: WritingHost): Promise<Writing> {
  return writeIfLarge(file, given, host, (value, rest) =>
    writeFrames(rest, host, { first: { value }, lastFrame: given.lastFrame }),
  );
}

/** Does so only for a still that comes in batches, and leaves frames that come whole to `take`. */
export async function writeIfLarge<Taken>(
  file: Source,
  given: FileWriting,
  host: WritingHost,
  take: (first: ReadFrame, rest: Frames) => Promise<Taken>,
): Promise<Writing | Taken> {
  const { scratchDirectory, parts = [], batchRows = SEGMENT_BALLS } = given;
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
    // A file without balls is refused, so there is a first frame.
    const first = (await frames.next()).value as ReadFrame;
    given.onDescribed?.(first.description);
    if (!first.unfinished) return await take(first, frames);
    inBatches = true;
    return await writeStill(first, frames, { batchRows, threads, scratchDirectory, shareRead }, host);
  } finally {
    await Promise.all([frames.return(undefined as unknown as Description), threads.close()]);
  }
}
