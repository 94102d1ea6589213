import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, crc32, gunzip, gzip, type ZlibOptions } from 'node:zlib';
import { isContainer } from '#shared/chunks/container';

/** Where gzip's header has a time that readers ignore, and where the header ends. */
const STAMP_AT = 4;
const HEADER_BYTES = 10;
const SAMPLE_BYTES = 4096;

const MATCHES = { level: 1 };
/** Less memory makes shorter blocks, whose codes fit the planes more closely. */
const RUNS = { level: 1, strategy: constants.Z_RLE, memLevel: 7 };
const LETTERS = { level: 1, strategy: constants.Z_HUFFMAN_ONLY };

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

/** The quickest way to deflate these bytes that loses little. */
async function chooseDeflation(bytes: Uint8Array): Promise<ZlibOptions> {
  // Ball columns are planes of like bytes, where runs are all there is to find.
  if (isContainer(bytes)) return RUNS;
  if (bytes.length < 32 * SAMPLE_BYTES) return MATCHES;
  const samples = [1, 3, 5, 7].map((eighth) =>
    bytes.subarray((eighth * bytes.length) >> 3).subarray(0, SAMPLE_BYTES),
  );
  const sample = Buffer.concat(samples);
  const [byMatches, byLetters] = await Promise.all(
    [MATCHES, LETTERS].map(async (options) => (await promisify(gzip)(sample, options)).length),
  );
  // Deflate is at its slowest on raw floats and on compressed files, and gains almost nothing there.
  if (byMatches >= 0.85 * sample.length) return { level: 0 };
  // In a table of numbers, the search for matches takes most of the time and finds few.
  return byLetters < 1.3 * byMatches ? LETTERS : MATCHES;
}

export async function pack(hash: string, bytes: Uint8Array): Promise<Buffer> {
  const options = { ...(await chooseDeflation(bytes)), chunkSize: chunkSizeFor(bytes.length) };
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
