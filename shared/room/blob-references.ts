import { type BlobKind, replaceMarked } from '../chunks/marks.ts';
import { type Difference, differences } from './differences.ts';
import type { Change, RoomDocument } from './document.ts';
import { COLLECTIONS, type Collection, recordSchemas, settingsSchema } from './records.ts';

/** The blobs that are named directly, by hash, with what each must be. */
export type BlobReferences = Map<string, BlobKind>;

function addBlobs(found: BlobReferences, place: Collection | 'settings', fields: object | undefined): void {
  replaceMarked(place === 'settings' ? settingsSchema : recordSchemas[place], fields, (text, mark) => {
    // A manifest named as a set of ids elsewhere is still a manifest, whose chunks must be kept.
    if ('blob' in mark && found.get(text) !== 'manifest') found.set(text, mark.blob);
    return text;
  });
}

export function blobsOfChanges(changes: readonly Change[]): BlobReferences {
  const found: BlobReferences = new Map();
  for (const change of changes) {
    if (change.type === 'settings') addBlobs(found, 'settings', change.fields);
    else if (change.type === 'put') addBlobs(found, change.collection, change.value);
    else if (change.type === 'patch') addBlobs(found, change.collection, change.fields);
  }
  return found;
}

export function blobsOfDocument(document: RoomDocument): BlobReferences {
  const found: BlobReferences = new Map();
  addBlobs(found, 'settings', document.settings);
  for (const collection of COLLECTIONS) {
    for (const record of Object.values(document[collection])) addBlobs(found, collection, record);
  }
  return found;
}

/** The blobs that the changed records named before an edit and not after. */
export function releasedBlobs(
  before: RoomDocument,
  after: RoomDocument,
  changed: readonly Difference[] = differences(before, after),
): string[] {
  const [named, kept]: BlobReferences[] = [new Map(), new Map()];
  addBlobs(named, 'settings', before.settings);
  addBlobs(kept, 'settings', after.settings);
  for (const difference of changed) {
    addBlobs(named, difference.collection, difference.before);
    addBlobs(kept, difference.collection, difference.after);
  }
  return [...named.keys()].filter((hash) => !kept.has(hash));
}
