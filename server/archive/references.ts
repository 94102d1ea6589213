import type { ReadBlob } from '#shared/data/dataset';
import { referencedBlobs } from '#shared/data/manifest';
import type { RoomDocument } from '#shared/room/document';

/** Every blob that a room needs in order to open whole. */
export async function blobsOfDocument(
  { layers, selections, views }: RoomDocument,
  readBlob: ReadBlob,
): Promise<Set<string>> {
  const sets = [selections, ...Object.values(views).map((view) => view.selections ?? {})];
  const hashes = new Set(sets.flatMap((set) => Object.values(set).map(({ ids }) => ids)));
  for (const { manifest } of Object.values(layers)) {
    for (const hash of await referencedBlobs(manifest, readBlob)) hashes.add(hash);
  }
  return hashes;
}
