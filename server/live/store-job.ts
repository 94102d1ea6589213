import { joinFrames } from '#shared/data/join-frames';
import { openDataset } from '#shared/data/open-dataset';
import { unpackFrame } from '#shared/data/packed-frame';
import { BallroomError } from '#shared/protocol/errors';
import type { ReadFrame } from '../formats/reader.ts';
import { finish, type Written, writeFrames } from '../imports/write-frames.ts';
import { defineJob, type JobHost } from '../jobs/job.ts';
import { loadFrame } from './load-frame.ts';

/** Frames of the short-lived store become a trajectory, or else parts that are added to a stored frame. */
export interface StoreInput {
  sequences: number[];
  /** When each arrived, in seconds, for frames that bring no time of their own. */
  times?: number[];
  addTo?: string;
}

function lost(): BallroomError {
  return new BallroomError('not-found', 'The live frames are no longer in the recent history.');
}

async function* trajectory(
  { sequences, times }: StoreInput,
  host: JobHost,
): AsyncGenerator<ReadFrame, undefined> {
  let found = false;
  for (const [at, sequence] of sequences.entries()) {
    // A stream that still runs may have thinned this one out since.
    const packed = await host.readLive(sequence);
    if (packed) {
      const { frame, description } = unpackFrame(packed);
      yield { frame: { ...frame, time: frame.time ?? times?.[at] }, description };
    }
    found ||= packed !== undefined;
    await host.report({ share: (at + 1) / sequences.length });
  }
  if (!found) throw lost();
}

async function* pile(
  manifest: string,
  sequences: number[],
  host: JobHost,
): AsyncGenerator<ReadFrame, undefined> {
  const base = await openDataset(manifest, host.readBlob);
  const stored = await base.frame(0);
  const parts = stored.count > 0 ? [await loadFrame(stored)] : [];
  let { description } = base;
  for (const sequence of sequences) {
    const packed = await host.readLive(sequence);
    if (!packed) throw lost();
    const part = unpackFrame(packed);
    if (parts.length === 0) description = part.description;
    parts.push(part.frame);
  }
  yield { frame: joinFrames(parts), description: { ...description, axisChoices: undefined } };
}

export default defineJob(async (input: StoreInput, host): Promise<Written> => {
  const { sequences, addTo } = input;
  return finish(await writeFrames(addTo ? pile(addTo, sequences, host) : trajectory(input, host), host));
});
