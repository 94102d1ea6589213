import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { pack } from 'tar-stream';
import type { ReadBlob } from '#shared/data/dataset';
import type { RoomDocument } from '#shared/room/document';
import { BLOB_FOLDER, encodeRoom, INDEX_ENTRY } from './format.ts';
import { neededBlobs } from './references.ts';

/** Streams a room as one file, a blob at a time. `open` is called only once the room's blobs are known. */
export async function writeArchive(
  document: RoomDocument,
  readBlob: ReadBlob,
  open: () => Writable,
): Promise<void> {
  const hashes = await neededBlobs(document, readBlob);
  const tar = pack();

  function add(name: string, content: Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
      tar.entry({ name }, content, (error) => (error ? reject(error) : resolve())).on('error', reject);
    });
  }

  async function fill(): Promise<void> {
    await add(INDEX_ENTRY, Buffer.from(encodeRoom(document)));
    for (const hash of hashes) await add(BLOB_FOLDER + hash, await readBlob(hash));
    tar.finalize();
  }

  fill().catch((error) => tar.destroy(error));
  await pipeline(
    tar[Symbol.asyncIterator]() as AsyncIterableIterator<Uint8Array>,
    // The default takes a trip to zlib's thread for every 16 kB.
    createGzip({ level: 1, chunkSize: 2 ** 20 }),
    open(),
  );
}
