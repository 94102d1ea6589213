import { MAX_HELD_BYTES } from '../limits.ts';
import type { Input } from './input.ts';

/** A file's plain bytes, in any order. */
export interface Ranges {
  size: number;
  /** Shorter only at the file's end. The bytes may be shared, so treat them as read-only. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/**
 * For a format whose parts are found by their offsets. Call it before taking any bytes from the input.
 * A pipe or a gzip cannot seek, so it is read into memory, and the input can then be read from its start as usual.
 */
export async function rangesOf(input: Input): Promise<Ranges> {
  const known = input.ranges;
  if (known)
    return {
      size: known.size,
      read: (offset, length) =>
        offset >= 0 && offset < known.size && length > 0
          ? known.read(offset, Math.min(length, known.size - offset)).catch((error) => {
              input.sourceErrors.add(error);
              throw error;
            })
          : Promise.resolve(new Uint8Array()),
    };
  if (await input.fill(MAX_HELD_BYTES + 1)) {
    throw input.fail(
      `through a pipe or gzip, this format is read up to ${MAX_HELD_BYTES / 1e9} GB; name the unzipped file`,
    );
  }
  if (input.broken) throw input.cutOff('the gzip is cut off');
  const { bytes } = input;
  return { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
}

/** All of a file that a library needs in one piece, aligned for typed arrays. */
export async function wholeFile(
  input: Input,
  format: string,
  mostBytes = MAX_HELD_BYTES,
): Promise<Uint8Array> {
  const { size, read } = await rangesOf(input);
  if (size > mostBytes) throw input.asWhole.fail(`${format} is read up to ${mostBytes / 1e9} GB`);
  const bytes = await read(0, size);
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}
