import lz4 from 'lz4js';

const LZ4_MAGIC = 0x184d2204;
const [HAS_BLOCK_SUMS, HAS_SIZE] = [16, 8];
const STORED_BLOCK = 2 ** 31;

/** Polars writes a checksum after each block. lz4js expects it before, so only the blocks are left to it. */
export function unpackLz4Frame(packed: Uint8Array, length: number): Uint8Array {
  const frame = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  if (frame.readUInt32LE(0) !== LZ4_MAGIC) throw new Error('a buffer is no LZ4 frame');
  const plain = new Uint8Array(length);
  let filled = 0;
  for (let at = frame[4] & HAS_SIZE ? 15 : 7; filled < length; ) {
    const word = frame.readUInt32LE(at);
    const size = word % STORED_BLOCK;
    at += 4;
    if (size === 0 || at + size > frame.length) break;
    if (word < STORED_BLOCK) filled = lz4.decompressBlock(packed, plain, at, size, filled);
    else filled += frame.copy(plain, filled, at, at + size);
    at += size + (frame[4] & HAS_BLOCK_SUMS ? 4 : 0);
  }
  if (filled !== length) throw new Error('a buffer unpacks to another length than it states');
  return plain;
}
