import { setTimeout as sleep } from 'node:timers/promises';
import { arrivingLayers } from '#shared/protocol/arriving';
import { BallroomError } from '#shared/protocol/errors';
import type { ImportNotice } from '#shared/protocol/notices';
import type { ServerContext } from '../rooms/context.ts';

const POLL = 100;

/** Gives one of the imports that are running now at each look, until all have ended. Later ones are not waited for. */
export async function* pollImports(
  arriving: () => ImportNotice[] | Promise<ImportNotice[]>,
  signal: AbortSignal,
): AsyncGenerator<ImportNotice> {
  let waiting = await arriving();
  const layers = new Set(waiting.map(({ layer }) => layer));
  while (waiting.length > 0) {
    yield waiting[0];
    await sleep(POLL);
    signal.throwIfAborted();
    waiting = (await arriving()).filter(({ layer }) => layers.has(layer));
  }
}

/** Viewers already see a file that is being read, so an export or a picture must not go without it. */
export async function waitForImports(
  { rooms, limits }: ServerContext,
  room: string,
  signal: AbortSignal,
): Promise<void> {
  async function arriving(): Promise<ImportNotice[]> {
    const notices = await rooms.notices(room);
    return notices.length > 0 ? arrivingLayers(notices, await rooms.document(room)) : [];
  }
  const deadline = Date.now() + limits.importWait;
  for await (const { progress } of pollImports(arriving, signal)) {
    if (Date.now() <= deadline) continue;
    const percent = Math.floor(100 * progress);
    throw new BallroomError(
      'conflict',
      `A file is still being read, at ${percent}%. Try again when it is done.`,
    );
  }
}
