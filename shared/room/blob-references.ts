import { type BlobKind, replaceMarked } from '../data/marks.ts';
import { differences } from './differences.ts';
import { type Change, createDocument, type RoomDocument } from './document.ts';
import { type Collection, recordSchemas, settingsSchema } from './records.ts';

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

/** The blobs of the settings and records in `document` that are not the same object in `other`. */
function blobsApartFrom(other: RoomDocument, document: RoomDocument): BlobReferences {
  const found: BlobReferences = new Map();
  if (document.settings !== other.settings) addBlobs(found, 'settings', document.settings);
  for (const { collection, after } of differences(other, document)) addBlobs(found, collection, after);
  return found;
}

export function blobsOfDocument(document: RoomDocument): BlobReferences {
  return blobsApartFrom(createDocument(''), document);
}

/** The blobs that the changed records named before an edit and not after. */
export function releasedBlobs(before: RoomDocument, after: RoomDocument): string[] {
  const named = [...blobsApartFrom(after, before).keys()];
  if (named.length === 0) return named;
  const kept = blobsApartFrom(before, after);
  return named.filter((hash) => !kept.has(hash));
}
