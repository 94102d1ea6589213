import { arrivingLayers } from '#shared/protocol/arriving';
import type { RoomClient } from '#shared/sync/client';
import { pollImports } from '../../imports/wait-for-imports.ts';
import { createProgress } from '../output/progress.ts';

/** Waits for the files that are being read into a room as new layers. */
export async function waitForLayers(client: RoomClient, signal: AbortSignal): Promise<void> {
  const progress = createProgress();
  try {
    for await (const notice of pollImports(() => arrivingLayers(client.notices, client.document), signal)) {
      if (client.status === 'closed') break;
      progress.show(`waiting for ${notice.name}`, notice.progress);
    }
    signal.throwIfAborted();
  } finally {
    progress.clear();
    if (signal.aborted) await client.close();
  }
}
