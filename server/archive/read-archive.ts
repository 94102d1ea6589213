import { pipeline, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import type { ReadBlob, WriteBlob } from '#shared/data/dataset';
import { BallroomError } from '#shared/protocol/errors';
import type { RoomDocument } from '#shared/room/document';
import { FREE_EXPANSION_BYTES } from '../formats/limits.ts';
import type { Source } from '../formats/reader.ts';
import { BLOB_FOLDER, decodeRoom, INDEX_ENTRY } from './format.ts';
import { neededBlobs } from './references.ts';

/** Above the largest blob, which is the bonds of the largest frame. */
const MAX_BLOB_BYTES = 2 ** 29;

export interface BlobAccess {
  readBlob: ReadBlob;
  writeBlob: WriteBlob;
}

async function* entriesOf(source: Source): AsyncGenerator<{ name: string; bytes: Buffer }> {
  const tar = extract();
  // A failure anywhere destroys the tar stream, and so ends the loop below with it.
  pipeline(Readable.from(source.open()), createGunzip(), tar as unknown as NodeJS.WritableStream, () => {});
  for await (const entry of tar) {
    const { name, size } = entry.header;
    if (size > (name === INDEX_ENTRY ? FREE_EXPANSION_BYTES : MAX_BLOB_BYTES)) {
      throw new Error(`${name} claims ${size} bytes`);
    }
    yield { name, bytes: await buffer(entry as AsyncIterable<Uint8Array>) };
  }
}

async function unpack(source: Source, { readBlob, writeBlob }: BlobAccess): Promise<RoomDocument> {
  let document: RoomDocument | undefined;
  const stored = new Set<string>();
  for await (const { name, bytes } of entriesOf(source)) {
    if (!document) {
      if (name !== INDEX_ENTRY) break;
      document = decodeRoom(bytes.toString());
    } else if (name.startsWith(BLOB_FOLDER) && bytes.length > 0) {
      stored.add(await writeBlob(bytes));
    }
  }
  if (!document) throw new Error(`it does not start with ${INDEX_ENTRY}`);
  // A blob is named by its content, so a damaged one shows as a missing one.
  function present(hash: string): string {
    if (!stored.has(hash)) throw new Error(`blob ${hash} is missing or altered`);
    return hash;
  }
  for (const hash of await neededBlobs(document, (index) => readBlob(present(index)))) present(hash);
  return document;
}

/** Stores an exported room's blobs and gives its document. One from a newer version is refused before any is stored. */
export async function readArchive(source: Source, blobs: BlobAccess): Promise<RoomDocument> {
  try {
    return await unpack(source, blobs);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith('newer-')) throw new BallroomError('newer-data', `${source.name}: ${message}`);
    throw new BallroomError('unreadable', `${source.name}: this is not a whole exported room (${message}).`);
  }
}
