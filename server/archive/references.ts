import type { ReadBlob } from '#shared/data/dataset';
import { referencedBlobs } from '#shared/data/manifest';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { RoomDocument } from '#shared/room/document';

/** Every blob that a room needs in order to open whole. */
export async function neededBlobs(document: RoomDocument, readBlob: ReadBlob): Promise<Set<string>> {
  const hashes = new Set<string>();
  for (const [root, kind] of blobsOfDocument(document)) {
    for (const hash of kind === 'manifest' ? await referencedBlobs(root, readBlob) : [root]) hashes.add(hash);
  }
  return hashes;
}
