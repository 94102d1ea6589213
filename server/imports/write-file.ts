import type { Description } from '#shared/data/description';
import { SEGMENT_BALLS } from '#shared/data/levels';
import { readFrames } from '../formats/read-frames.ts';
import type { ReadFrame, ReadOptions, Source } from '../formats/reader.ts';
import type { JobHost } from '../jobs/job.ts';
import { withProgress } from './sources.ts';
import { type StillTools, StillWriter } from './still/still-writer.ts';
import { createImportThreads } from './still/threads.ts';
import { type Frames, type Writing, withoutCopies, writeFrames } from './write-frames.ts';

/** Viewers get a large still so far at this pace. The pauses lengthen, since each takes a first level of its own. */
const FIRST_PAUSE_MS = 1500;
const PAUSE_GROWTH = 1.3;
/** Sorting shuffled balls onto the disk is this share of their import. */
const UNSHUFFLING_SHARE = 0.4;

type Host = Pick<JobHost, 'writeBlob'> & Partial<Pick<JobHost, 'report'>>;

/** Writes a frame that comes in batches, and shows viewers what it has so far. */
export async function writeStill(
  first: ReadFrame,
  rest: Frames,
  tools: StillTools,
  host: Host,
): Promise<Writing> {
  const writer = new StillWriter(first, tools, withoutCopies(host.writeBlob));
  let [dueAt, pause, shown] = [0, FIRST_PAUSE_MS, -1];

  async function progress(): Promise<void> {
    const stored = tools.shareRead() * writer.shareStored;
    void host.report?.({ share: UNSHUFFLING_SHARE * tools.shareRead() + (1 - UNSHUFFLING_SHARE) * stored });
    const count = Math.round(writer.balls * writer.shareStored);
    if (!host.report || performance.now() < dueAt || count === shown) return;
    const manifest = await writer.preview();
    if (!manifest) return;
    await host.report({ manifest, frames: 1 });
    [dueAt, pause, shown] = [performance.now() + pause, pause * PAUSE_GROWTH, count];
  }

  try {
    let { description } = first;
    await writer.add(first, progress);
    for (let next = await rest.next(); ; next = await rest.next()) {
      description = (next.done ? next.value : next.value.description) ?? description;
      if (next.done) break;
      await writer.add(next.value, progress);
      if (next.value.unfinished) await progress();
    }
    await writer.drain(progress);
    return { manifest: await writer.finish(description), description, balls: writer.balls, frames: 1 };
  } finally {
    writer.close();
  }
}

export interface FileWriting extends ReadOptions {
  scratchDirectory: string;
  /** Reading stops after this frame. */
  lastFrame?: number;
  /** Told what the file holds once its first frame or batch is read, before that is stored. */
  onDescribed?(description: Description): void;
}

/** Reads a file, with its parts, into chunks. */
export async function writeFile(file: Source, given: FileWriting, host: Host): Promise<Writing> {
  const { scratchDirectory, lastFrame, parts = [], batchRows = SEGMENT_BALLS } = given;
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
    if (first.done || !first.value.unfinished) return await writeFrames(frames, host, { first, lastFrame });
    inBatches = true;
    return await writeStill(first.value, frames, { batchRows, threads, scratchDirectory, shareRead }, host);
  } finally {
    await Promise.all([frames.return(undefined as unknown as Description), threads.close()]);
  }
}
