import { setTimeout as sleep } from 'node:timers/promises';
import { arrivingLayers } from '#shared/protocol/arriving';
import { BallroomError } from '#shared/protocol/errors';
import type { ImportNotice } from '#shared/protocol/notices';
import type { ServerContext } from '../rooms/context.ts';

const POLL = 100;

async function arriving({ rooms }: ServerContext, room: string): Promise<ImportNotice[]> {
  const notices = await rooms.notices(room);
  return notices.length > 0 ? arrivingLayers(notices, await rooms.document(room)) : [];
}

/** Viewers already see a file that is being read, so an export or a picture must not go without it. Later imports are not waited for. */
export async function waitForImports(
  context: ServerContext,
  room: string,
  signal: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + context.limits.importWait;
  let waiting = await arriving(context, room);
  const layers = new Set(waiting.map(({ layer }) => layer));
  while (waiting.length > 0) {
    if (Date.now() > deadline) {
      const percent = Math.floor(100 * waiting[0].progress);
      throw new BallroomError(
        'conflict',
        `A file is still being read, at ${percent}%. Try again when it is done.`,
      );
    }
    await sleep(POLL);
    signal.throwIfAborted();
    waiting = (await arriving(context, room)).filter(({ layer }) => layers.has(layer));
  }
}
