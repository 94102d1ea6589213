import { moving } from '#shared/async/rpc';
import type { WriteBlob } from '#shared/data/dataset';
import { createDatasetWriter, type DatasetWriter } from '#shared/data/dataset-writer';
import type { Description } from '#shared/data/description';
import type { ReadFrame } from '../formats/reader.ts';
import type { JobHost } from '../jobs/job.ts';

/** Viewers get the frames so far at this pace. The pauses lengthen, since each manifest is a blob. */
const FIRST_PAUSE_MS = 500;
const PAUSE_GROWTH = 1.1;

export interface Written {
  manifest: string;
  balls: number;
  frames: number;
  notices: string[];
}

export interface Writing {
  writer: DatasetWriter;
  description: Description;
  balls: number;
  frames: number;
}

/** For bytes that have a buffer of their own, which is empty once it has gone to the server's thread. */
export function withoutCopies(writeBlob: WriteBlob): WriteBlob {
  return (bytes) => writeBlob(moving(bytes, [bytes.buffer as ArrayBuffer]));
}

/** Writes frames as chunks while they are read, and shows viewers those so far. The frames may end in a description. */
export async function writeFrames(
  source: AsyncIterator<ReadFrame, Description | undefined> | Iterator<ReadFrame, undefined>,
  { writeBlob, report }: Pick<JobHost, 'writeBlob' | 'report'>,
): Promise<Writing> {
  const writer = createDatasetWriter(withoutCopies(writeBlob));
  let description: Description | undefined;
  let balls: number | undefined;
  let frames = 0;
  let pause = FIRST_PAUSE_MS;
  let dueAt = 0;
  let next = await source.next();
  while (!next.done) {
    // A still is never provisional: only a second frame shows that there is more to wait for.
    if (frames > 0 && performance.now() >= dueAt) {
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
  description = next.value ?? description;
  if (!description || balls === undefined) throw new RangeError('A layer needs at least one frame.');
  return { writer, description, balls, frames };
}

export async function finish(
  { writer, description, balls, frames }: Writing,
  extra?: Parameters<DatasetWriter['manifest']>[0],
): Promise<Written> {
  return {
    manifest: await writer.manifest({ description, ...extra }),
    balls,
    frames,
    notices: description.notices,
  };
}
