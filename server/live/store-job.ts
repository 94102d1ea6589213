import { unpackFrame } from '#shared/chunks/packed-frame';
import type { Description } from '#shared/data/description';
import { BallroomError } from '#shared/protocol/errors';
import type { ReadFrame } from '../formats/reader.ts';
import { finish, type Written, writeFrames } from '../imports/write-frames.ts';
import { defineJob, type JobHost } from '../jobs/job.ts';
import { appendSegment } from './append-segment.ts';

/** The host gives packed frames by their place in the list, from 0. */
export type StoreInput =
  /** One frame, or `count` parts after the stored balls of the manifest `addTo`. */
  | { count: number; addTo?: string }
  /** A trajectory of frames that arrived at these times, in seconds, in the live layer `recordingOf`. */
  | { times: number[]; recordingOf: string };

function gone(): BallroomError {
  return new BallroomError('not-found', 'The live frames are no longer in the recent history.');
}

async function* recording(
  times: number[],
  layer: string,
  host: JobHost,
): AsyncGenerator<ReadFrame, Description> {
  const kept: number[] = [];
  let description: Description | undefined;
  for (const [index, arrival] of times.entries()) {
    // A stream that still runs may have thinned this one out since.
    const packed = await host.readLive(index);
    if (packed) {
      const { frame, description: sent } = unpackFrame(packed);
      description = frame.time === undefined ? { ...sent, timeUnit: 's' } : sent;
      kept.push(arrival);
      yield { frame: { ...frame, time: frame.time ?? arrival }, description };
    }
    await host.report({ share: (index + 1) / times.length });
  }
  if (!description) throw gone();
  const seconds = kept[kept.length - 1] - kept[0];
  const rate = seconds > 0 ? Number(((kept.length - 1) / seconds).toPrecision(3)) : 1;
  return { ...description, recording: { layer, rate } };
}

async function readParts(count: number, host: JobHost): Promise<ReadFrame[]> {
  const parts: ReadFrame[] = [];
  for (let index = 0; index < count; index++) {
    const packed = await host.readLive(index);
    if (!packed) throw gone();
    const { frame, description } = unpackFrame(packed);
    parts.push({ frame, description: { ...description, axisChoices: undefined } });
  }
  return parts;
}

export default defineJob(async (input: StoreInput, host): Promise<Written> => {
  if ('times' in input)
    return finish(await writeFrames(recording(input.times, input.recordingOf, host), host));
  const parts = await readParts(input.count, host);
  if (input.addTo !== undefined) return appendSegment(input.addTo, parts, host);
  return finish(await writeFrames(parts.values(), host));
});
