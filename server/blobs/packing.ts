import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, crc32, gunzip, gzip } from 'node:zlib';
import { isContainer } from '#shared/chunks/container';

/** Where gzip's header has a time that readers ignore, and where the header ends. */
const STAMP_AT = 4;
const HEADER_BYTES = 10;
const SAMPLE_BYTES = 4096;

export function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}

/** Ties the stored bytes to their name, so that damage is found without unpacking them. */
function stampOf(hash: string, stored: Buffer): number {
  return crc32(stored.subarray(HEADER_BYTES), crc32(stored.subarray(0, STAMP_AT), crc32(hash)));
}

/** One trip to zlib's thread for most blobs, where the default takes one for every 16 kB. */
function chunkSizeFor(bytes: number): number {
  return Math.min(bytes + 1024, 2 ** 22);
}

/** Deflate is at its slowest on raw floats and on compressed files, and gains almost nothing there. */
async function isWorthDeflating(bytes: Uint8Array): Promise<boolean> {
  if (isContainer(bytes) || bytes.length < 32 * SAMPLE_BYTES) return true;
  const samples = [1, 3, 5, 7].map((eighth) =>
    bytes.subarray((eighth * bytes.length) >> 3).subarray(0, SAMPLE_BYTES),
  );
  const deflated = await promisify(gzip)(Buffer.concat(samples), { level: 1 });
  return deflated.length < 0.85 * samples.length * SAMPLE_BYTES;
}

export async function pack(hash: string, bytes: Uint8Array): Promise<Buffer> {
  // Ball columns are planes of like bytes, where runs are all there is to find.
  const strategy = isContainer(bytes) ? constants.Z_RLE : constants.Z_DEFAULT_STRATEGY;
  const level = (await isWorthDeflating(bytes)) ? 1 : 0;
  const options = { level, strategy, chunkSize: chunkSizeFor(bytes.length) };
  const stored = await promisify(gzip)(bytes, options);
  stored.writeUInt32LE(stampOf(hash, stored), STAMP_AT);
  return stored;
}

export function isIntact(hash: string, stored: Buffer): boolean {
  return stored.length > HEADER_BYTES && stored.readUInt32LE(STAMP_AT) === stampOf(hash, stored);
}

export function unpackedBytes(stored: Buffer): number {
  return stored.readUInt32LE(stored.length - 4);
}

export function unpack(stored: Buffer): Promise<Buffer> {
  return promisify(gunzip)(stored, { chunkSize: chunkSizeFor(unpackedBytes(stored)) });
}
