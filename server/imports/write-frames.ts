import { moving } from '#shared/async/rpc';
import type { Manifest } from '#shared/chunks/manifest';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import type { WriteBlob } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import type { ReadFrame } from '../formats/reader.ts';
import type { JobHost } from '../jobs/job.ts';

/** Viewers get the frames so far at this pace. The pauses lengthen, since each manifest is a blob. */
const FIRST_PAUSE_MS = 500;
const PAUSE_GROWTH = 1.1;

export interface Written {
  manifest: string;
  kind: Description['kind'];
  balls: number;
  frames: number;
  notices: string[];
}

export interface Writing extends Pick<Written, 'balls' | 'frames'> {
  description: Description;
  /** Stores the final manifest. */
  manifest(extra?: Pick<Manifest, 'source'>): Promise<string>;
}

/** They may end in a description. */
export type Frames = AsyncIterator<ReadFrame, Description | undefined> | Iterator<ReadFrame, undefined>;

interface Range {
  /** The source's first step, where the caller has taken it. */
  first?: IteratorResult<ReadFrame, Description | undefined>;
  /** One more is read, since a file's last notices come only with its end. */
  lastFrame?: number;
}

/** For bytes that have a buffer of their own, which is empty once it has gone to the server's thread. */
export function withoutCopies(writeBlob: WriteBlob): WriteBlob {
  return (bytes) => writeBlob(moving(bytes, [bytes.buffer as ArrayBuffer]));
}

/** Writes frames as chunks while they are read, and shows viewers those so far. */
export async function writeFrames(
  source: Frames,
  { writeBlob, report }: Pick<JobHost, 'writeBlob'> & Partial<Pick<JobHost, 'report'>>,
  { first, lastFrame = Infinity }: Range = {},
): Promise<Writing> {
  const writer = createDatasetWriter(withoutCopies(writeBlob));
  let description: Description | undefined;
  let balls: number | undefined;
  let frames = 0;
  let pause = FIRST_PAUSE_MS;
  let dueAt = 0;
  let next = first ?? (await source.next());
  while (!next.done && frames <= lastFrame) {
    // A still is never provisional: only a second frame shows that there is more to wait for.
    if (report && frames > 0 && performance.now() >= dueAt) {
      await report({ frames, manifest: await writer.manifest() });
      dueAt = performance.now() + pause;
      pause *= PAUSE_GROWTH;
    }
    description = next.value.description;
    balls ??= next.value.frame.x.length;
    await writer.add(next.value.frame, description);
    frames++;
    next = await source.next();
  }
  description = (next.done ? next.value : next.value.description) ?? description;
  if (!description || balls === undefined) throw new RangeError('A layer needs at least one frame.');
  const described = { description };
  return { manifest: (extra) => writer.manifest({ ...described, ...extra }), description, balls, frames };
}

export async function finish(
  { manifest, description, balls, frames }: Writing,
  extra?: Pick<Manifest, 'source'>,
): Promise<Written> {
  const { kind, notices } = description;
  return { manifest: await manifest(extra), kind, balls, frames, notices };
}
