import type { ReadFrame } from '../../formats/reader.ts';
import type { JobHost } from '../../jobs/job.ts';
import { type Frames, type Writing, withoutCopies } from '../write-frames.ts';
import { type StillTools, StillWriter } from './still-writer.ts';

/** Viewers get a large still so far at this pace. The pauses lengthen, since each takes a first level of its own. */
const FIRST_PAUSE_MS = 1500;
const PAUSE_GROWTH = 1.3;
/** Sorting shuffled balls onto the disk is this share of their import. */
const UNSHUFFLING_SHARE = 0.4;

export type WritingHost = Pick<JobHost, 'writeBlob'> & Partial<Pick<JobHost, 'report'>>;

/** Writes a frame that comes in batches, and shows viewers what it has so far. */
export async function writeStill(
  first: ReadFrame,
  rest: Frames,
  tools: StillTools,
  host: WritingHost,
): Promise<Writing> {
  const start = (batch: ReadFrame): StillWriter =>
    new StillWriter(batch, tools, withoutCopies(host.writeBlob));
  let writer = start(first);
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
      if (next.value.restarts) {
        writer.close();
        writer = start(next.value);
      }
      await writer.add(next.value, progress);
      if (next.value.unfinished) await progress();
    }
    await writer.drain(progress);
    return { manifest: await writer.finish(description), description, balls: writer.balls, frames: 1 };
  } finally {
    writer.close();
  }
}
