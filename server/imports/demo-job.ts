import { BallroomError } from '#shared/protocol/errors';
import type { Demo } from '../demos/demo.ts';
import { DEMOS } from '../demos/index.ts';
import type { ReadFrame } from '../formats/reader.ts';
import { defineJob } from '../jobs/job.ts';
import { finish, type Written, writeFrames } from './write-frames.ts';

export type DemoLook = Pick<Demo, 'title' | 'style' | 'settings' | 'spin' | 'playbackRate'>;

function* framesOf({ frames, description }: Demo): Generator<ReadFrame, undefined> {
  for (const frame of frames()) yield { frame, description };
}

export default defineJob(async (name: string, host): Promise<Written & DemoLook> => {
  const demo = DEMOS.get(name);
  if (!demo)
    throw new BallroomError('not-found', `There is no such demo. Choose ${[...DEMOS.keys()].join(', ')}.`);
  const { title, style, settings, spin, playbackRate } = demo;
  // Its frames would show without its style and camera, so none is provisional.
  const written = await finish(await writeFrames(framesOf(demo), { writeBlob: host.writeBlob }));
  return { ...written, title, style, settings, spin, playbackRate };
});
