import prettyBytes from 'pretty-bytes';
import { type BlobRole, blobsNamedIn } from '#shared/chunks/blob-tree';
import { createWriteQueue } from '#shared/chunks/writing/write-queue';
import type { WriteBlob } from '#shared/data/dataset';
import { BallroomError } from '#shared/protocol/errors';
import { BLOB_FOLDER, INDEX_ENTRY } from '#shared/protocol/room-file';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { RoomDocument } from '#shared/room/document';
import { hashOf } from '../blobs/packing.ts';
import { FREE_EXPANSION_BYTES, MAX_EXPANSION } from '../formats/limits.ts';
import type { Source } from '../formats/reader.ts';
import { decodeRoom } from './format.ts';
import { readEntries } from './read-entries.ts';

/** Any export may hold blobs as large as an editor can post. */
const FREE_BLOB_BYTES = 2 ** 27;
/** Larger ones are the bonds or the long texts of a large frame, which make the file large too. */
const MAX_BLOB_BYTES = 2 ** 29;
const BLOB_BYTES_A_FILE_BYTE = 20;

async function unpack(source: Source, writeBlob: WriteBlob): Promise<RoomDocument> {
  const fileBytes = source.size ?? Infinity;
  const blobLimit = Math.min(MAX_BLOB_BYTES, Math.max(FREE_BLOB_BYTES, BLOB_BYTES_A_FILE_BYTE * fileBytes));
  const queue = createWriteQueue(writeBlob);
  const wanted = new Map<string, BlobRole>();
  const stored = new Map<string, BlobRole>();
  let document: RoomDocument | undefined;

  function want(blobs: Iterable<[string, BlobRole]>): void {
    for (const [hash, role] of blobs) {
      const known = wanted.get(hash) ?? stored.get(hash);
      if (!known || (known !== role && role !== 'data')) wanted.set(hash, role);
    }
  }

  /** Stores the blobs that are known to be needed when they come by, and says whether there were any. */
  async function readThrough(): Promise<boolean> {
    let [foundAny, skippedBytes] = [false, 0];
    for await (const { name, size, read } of readEntries(source)) {
      const hash = name.startsWith(BLOB_FOLDER) ? name.slice(BLOB_FOLDER.length) : '';
      const role = wanted.get(hash);
      if (!document) {
        if (name !== INDEX_ENTRY) break;
        document = decodeRoom((await read(FREE_EXPANSION_BYTES)).toString());
        want([...blobsOfDocument(document)].map(([root, kind]) => [root, kind === 'ids' ? 'data' : kind]));
      } else if (role) {
        const bytes = await read(blobLimit);
        if (hashOf(bytes) !== hash) throw new Error(`blob ${hash} is missing or altered`);
        wanted.delete(hash);
        stored.set(hash, role);
        want(blobsNamedIn(bytes, role));
        foundAny = true;
        await queue.push(bytes, () => {});
      } else {
        skippedBytes += size;
        if (skippedBytes > FREE_EXPANSION_BYTES + MAX_EXPANSION * fileBytes) {
          throw new Error(`it expands to ${prettyBytes(skippedBytes)} that the room does not use`);
        }
      }
    }
    return foundAny;
  }

  // Ballroom writes a blob after what names it, so one pass does. An archive that was packed again may take three.
  while ((await readThrough()) && wanted.size > 0);
  await queue.drain();
  if (!document) throw new Error(`it does not start with ${INDEX_ENTRY}`);
  for (const hash of wanted.keys()) throw new Error(`blob ${hash} is missing or altered`);
  return document;
}

/** Gives an exported room's document, and stores the blobs that it needs and no others. */
export async function readArchive(source: Source, writeBlob: WriteBlob): Promise<RoomDocument> {
  try {
    return await unpack(source, writeBlob);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith('newer-')) throw new BallroomError('newer-data', `${source.name}: ${message}`);
    throw new BallroomError('unreadable', `${source.name}: this is not a whole exported room (${message}).`);
  }
}
