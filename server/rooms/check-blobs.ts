import { referencedBlobs } from '#shared/chunks/blob-tree';
import { ChunkError } from '#shared/chunks/container';
import { BallroomError } from '#shared/protocol/errors';
import { blobsOfChanges } from '#shared/room/blob-references';
import type { Change, RoomDocument } from '#shared/room/document';
import type { Blobs } from '../blobs/blobs.ts';
import { isDamage } from '../blobs/damage.ts';

function absent(hash: string): BallroomError {
  return new BallroomError('not-found', `The edit names blob ${hash}, which is not in this room.`);
}

async function checkManifest(
  blobs: Blobs,
  room: string,
  manifest: string,
): Promise<BallroomError | undefined> {
  try {
    const missing = await blobs.findMissing(room, await referencedBlobs(manifest, blobs.of(room).readBlob));
    return missing === undefined ? undefined : absent(missing);
  } catch (error) {
    const { code, message } = error as BallroomError;
    if (error instanceof ChunkError) {
      return new BallroomError('invalid', `Blob ${manifest} is not a layer's manifest. ${message}`);
    }
    if (isDamage(error as Error)) return new BallroomError(code, message);
    throw error;
  }
}

/** Why an edit's blobs cannot be taken, if they cannot. Throws only a passing failure. */
export async function checkBlobs(
  blobs: Blobs,
  room: string,
  { layers }: RoomDocument,
  changes: readonly Change[],
): Promise<BallroomError | undefined> {
  for (const [hash, kind] of blobsOfChanges(changes)) {
    if (!(await blobs.has(room, hash))) return absent(hash);
    const isNewManifest =
      kind === 'manifest' && !Object.values(layers).some(({ manifest }) => manifest === hash);
    const refusal = isNewManifest ? await checkManifest(blobs, room, hash) : undefined;
    if (refusal) return refusal;
  }
  return undefined;
}
