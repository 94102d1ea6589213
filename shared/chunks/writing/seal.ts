import { ChunkError, checksum, MAGIC, PREFIX_BYTES, padded } from '../container.ts';
import { encodeJson } from './encode-json.ts';

/**
 * The version that a blob carries is the oldest that can read it. Most need nothing of version 2, so scripts on
 * the SDK of version 1 can go on reading selections and layers of one segment.
 */
const OLDEST_READER = 1;

/** A reader makes one string of the header, and V8's strings end at 512 MiB. */
const MAX_HEADER_BYTES = 500e6;

/** `spare` takes the bytes, if it is large enough. */
export function seal(
  content: unknown,
  sections: readonly ArrayBufferView[] = [],
  version = OLDEST_READER,
  spare?: ArrayBuffer,
): Uint8Array<ArrayBuffer> {
  const lengths = sections.map((section) => section.byteLength);
  const header: Uint8Array[] = [];
  let headerLength = 0;
  for (const part of encodeJson({ sections: lengths, content })) {
    header.push(part);
    headerLength += part.length;
    if (headerLength > MAX_HEADER_BYTES) {
      throw new ChunkError(
        `A column's texts are over the limit of ${MAX_HEADER_BYTES / 1e6} MB for 65,536 balls.`,
      );
    }
  }
  let offset = PREFIX_BYTES + padded(headerLength);
  const size = lengths.reduce((sum, length) => sum + padded(length), offset);
  const bytes =
    spare && spare.byteLength >= size ? new Uint8Array(spare, 0, size).fill(0) : new Uint8Array(size);
  let filled = PREFIX_BYTES;
  for (const part of header) {
    bytes.set(part, filled);
    filled += part.length;
  }
  for (const { buffer, byteOffset, byteLength } of sections) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += padded(byteLength);
  }
  const words = new Int32Array(bytes.buffer, 0, size / 4);
  words[0] = MAGIC;
  words[1] = version;
  words[3] = headerLength;
  words[2] = checksum(words);
  return bytes;
}
