import type { ReadBlob } from '#shared/balls/dataset';
import { referencedBlobs } from '#shared/balls/manifest';
import type { RoomDocument } from '#shared/room/document';

/** Every blob that a room needs in order to open whole. */
export async function blobsOfDocument(
  { layers, selections }: RoomDocument,
  readBlob: ReadBlob,
): Promise<Set<string>> {
  const hashes = new Set(Object.values(selections).map(({ ids }) => ids));
  for (const { manifest } of Object.values(layers)) {
    for (const hash of await referencedBlobs(manifest, readBlob)) hashes.add(hash);
  }
  return hashes;
}
