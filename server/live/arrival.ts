import { isContainer } from '#shared/chunks/container';
import { unpackFrame } from '#shared/chunks/packed-frame';
import type { Frame } from '#shared/data/frame';
import { BallroomError } from '#shared/protocol/errors';
import type { LiveMode } from '#shared/protocol/live';
import type { ServerContext } from '../rooms/context.ts';
import type PackJob from './pack-job.ts';
import type { PackInput } from './pack-job.ts';

/** A live frame that has been checked. */
export interface Arrival {
  mode: LiveMode;
  /** For the layer, if it is new. */
  name: string;
  bytes: Uint8Array;
  frame: Frame;
  /** The same for each try of one request. */
  request?: string;
}

/** Reads what a script sent: a frame that the SDK packed, or a file of any format. */
export async function readLiveFrame(
  { jobs }: ServerContext,
  sent: PackInput,
  caller: { room: string; signal: AbortSignal },
): Promise<Pick<Arrival, 'bytes' | 'frame'>> {
  const bytes = isContainer(sent.bytes)
    ? sent.bytes
    : await jobs.run<typeof PackJob>('live/pack-job', sent, { ...caller, lane: 'live' });
  try {
    return { bytes, frame: unpackFrame(bytes).frame };
  } catch (error) {
    throw new BallroomError('unreadable', (error as Error).message);
  }
}
