import pLimit from 'p-limit';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import type { Blobs } from '../blobs/blobs.ts';
import { isDamage } from '../blobs/damage.ts';

const READS_AT_ONCE = 8;

/** Reads every blob of a layer, and says whether all are there and sound. */
export async function isLayerIntact(
  blobs: Blobs,
  room: string,
  manifest: string,
  signal: AbortSignal,
): Promise<boolean> {
  const limit = pLimit(READS_AT_ONCE);
  try {
    await limit.map(await referencedBlobs(manifest, blobs.of(room).readBlob), async (hash) => {
      signal.throwIfAborted();
      await blobs.readPacked(room, hash);
    });
    return true;
  } catch (error) {
    limit.clearQueue();
    if (isDamage(error as Error)) return false;
    throw error;
  }
}
