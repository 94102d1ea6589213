import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { BallroomError } from '#shared/protocol/errors';
import { BLOB_FOLDER, INDEX_ENTRY } from '#shared/protocol/room-file';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { RoomDocument } from '#shared/room/document';
import { isDamage } from '../blobs/damage.ts';
import { unpack, unpackedBytes } from '../blobs/packing.ts';
import { encodeRoom } from './format.ts';

/** Gives a blob gzipped, as it rests. */
export type ReadPacked = (hash: string) => Promise<Buffer>;

const BLOCK = 512;

/** A ustar header. Numbers are octal, and the checksum is summed with its own field as spaces. */
function tarHeader(name: string, size: number): Buffer {
  const header = Buffer.alloc(BLOCK);
  const octal = (value: number, digits: number): string => `${value.toString(8).padStart(digits, '0')}\0`;
  const modified = Math.floor(Date.now() / 1000);
  header.write(name);
  header.write(
    `${octal(0o644, 7)}${octal(0, 7)}${octal(0, 7)}${octal(size, 11)}${octal(modified, 11)}        0`,
    100,
  );
  header.write('ustar\x0000', 257);
  header.write(
    octal(
      header.reduce((sum, byte) => sum + byte, 0),
      6,
    ),
    148,
  );
  return header;
}

async function neededBlobs(document: RoomDocument, readPacked: ReadPacked): Promise<Set<string>> {
  const hashes = new Set<string>();
  const readBlob = async (hash: string): Promise<Uint8Array> => unpack(await readPacked(hash));
  function blame(manifest: string, error: Error): never {
    if (!isDamage(error)) throw error;
    const layer = Object.values(document.layers).find((layer) => layer.manifest === manifest);
    const message = `The data of the layer "${layer?.name}" is damaged. Open its file again, or remove the layer.`;
    throw new BallroomError('corrupt', message, { cause: error });
  }
  for (const [root, kind] of blobsOfDocument(document)) {
    const named =
      kind === 'manifest'
        ? await referencedBlobs(root, readBlob).catch((error) => blame(root, error))
        : [root];
    for (const hash of named) hashes.add(hash);
  }
  return hashes;
}

export function packIndex(document: RoomDocument): Promise<Buffer> {
  return promisify(gzip)(encodeRoom(document), { level: 1 });
}

/**
 * What an export holds, each entry gzipped as blobs rest: an export compresses no data, and holds one blob at
 * a time. A damaged manifest fails here, before the first byte.
 */
export async function entriesOf(
  document: RoomDocument,
  readPacked: ReadPacked,
): Promise<AsyncIterable<{ name: string; packed: Buffer }>> {
  const hashes = await neededBlobs(document, readPacked);
  async function* entries(): AsyncGenerator<{ name: string; packed: Buffer }> {
    yield { name: INDEX_ENTRY, packed: await packIndex(document) };
    for (const hash of hashes) yield { name: BLOB_FOLDER + hash, packed: await readPacked(hash) };
  }
  return entries();
}

/** A room as a gzipped tar. Gzip files can be joined, so each entry goes in as it is, between gzipped headers. */
export async function archiveOf(
  document: RoomDocument,
  readPacked: ReadPacked,
): Promise<AsyncIterable<Buffer>> {
  const entries = await entriesOf(document, readPacked);
  async function* bytes(): AsyncGenerator<Buffer> {
    let padding = 0;
    for await (const { name, packed } of entries) {
      const size = unpackedBytes(packed);
      yield gzipSync(Buffer.concat([Buffer.alloc(padding), tarHeader(name, size)]));
      yield packed;
      padding = (BLOCK - (size % BLOCK)) % BLOCK;
    }
    yield gzipSync(Buffer.alloc(padding + 2 * BLOCK));
  }
  return bytes();
}
