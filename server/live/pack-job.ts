import { packFrame } from '#shared/chunks/packed-frame';
import { BallroomError } from '#shared/protocol/errors';
import type { TableChoices } from '#shared/protocol/imports';
import { MAX_LIVE_FRAME_BYTES } from '#shared/protocol/live';
import { readFrames } from '../formats/read-frames.ts';
import { defineJob } from '../jobs/job.ts';

export interface PackInput extends TableChoices {
  name: string;
  bytes: Uint8Array;
}

/** Reads a file of any format as one live frame. */
export default defineJob(async ({ name, bytes, ...choices }: PackInput): Promise<Uint8Array> => {
  async function* open(): AsyncIterable<Uint8Array> {
    yield bytes;
  }
  const packed: Uint8Array[] = [];
  for await (const { frame, description } of readFrames({ name, size: bytes.length, open }, choices)) {
    if (packed.length > 0) {
      throw new BallroomError(
        'unreadable',
        `${name}: a live frame is one frame. Send a trajectory with PUT.`,
      );
    }
    packed.push(packFrame(frame, { ...description, axisChoices: undefined }));
  }
  if (packed[0].length > MAX_LIVE_FRAME_BYTES) {
    throw new BallroomError(
      'too-large',
      `${name}: a live frame holds up to 64 MiB of values. Send it with PUT.`,
    );
  }
  return packed[0];
});
