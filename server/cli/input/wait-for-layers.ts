import { setTimeout as sleep } from 'node:timers/promises';
import { arrivingLayers } from '#shared/protocol/arriving';
import type { ImportNotice } from '#shared/protocol/notices';
import type { RoomClient } from '#shared/sync/client';
import { createProgress } from '../output/progress.ts';

const POLL = 100;

/** Waits for the files that are being read into a room as new layers, but not for those that start later. */
export async function waitForLayers(client: RoomClient, signal: AbortSignal): Promise<void> {
  const arriving = (): ImportNotice[] => arrivingLayers(client.notices, client.document);
  const layers = new Set(arriving().map(({ layer }) => layer));
  const progress = createProgress();
  while (!signal.aborted) {
    const notice = arriving().find(({ layer }) => layers.has(layer));
    if (!notice || client.status === 'closed') break;
    progress.show(`waiting for ${notice.name}`, notice.progress);
    await sleep(POLL);
  }
  progress.clear();
  if (signal.aborted) await client.close();
  signal.throwIfAborted();
}
