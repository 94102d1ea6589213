import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { referencedBlobs } from '#shared/data/blob-tree';
import { BallroomError } from '#shared/protocol/errors';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { RoomDocument } from '#shared/room/document';
import { isDamage } from '../blobs/damage.ts';
import { unpack, unpackedBytes } from '../blobs/packing.ts';
import { BLOB_FOLDER, encodeRoom, INDEX_ENTRY } from './format.ts';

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

/**
 * A room as the bytes of one file. Gzip files can be joined, so each blob goes in as it rests, between gzipped
 * tar headers: an export compresses no data, and holds one blob at a time. A damaged manifest fails here,
 * before the first byte.
 */
export async function archiveOf(
  document: RoomDocument,
  readPacked: ReadPacked,
): Promise<AsyncIterable<Buffer>> {
  const hashes = await neededBlobs(document, readPacked);
  let padding = 0;

  function* entry(name: string, packed: Buffer): Generator<Buffer> {
    const size = unpackedBytes(packed);
    yield gzipSync(Buffer.concat([Buffer.alloc(padding), tarHeader(name, size)]));
    yield packed;
    padding = (BLOCK - (size % BLOCK)) % BLOCK;
  }

  async function* bytes(): AsyncGenerator<Buffer> {
    yield* entry(INDEX_ENTRY, await promisify(gzip)(encodeRoom(document), { level: 1 }));
    for (const hash of hashes) yield* entry(BLOB_FOLDER + hash, await readPacked(hash));
    yield gzipSync(Buffer.alloc(padding + 2 * BLOCK));
  }
  return bytes();
}
