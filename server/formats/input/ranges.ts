import { tmpdir } from 'node:os';
import { MAX_HELD_BYTES } from '../limits.ts';
import type { ReadOptions } from '../reader.ts';
import type { Input } from './input.ts';
import { UnnamedFile } from './unnamed-file.ts';

/** A file's plain bytes, in any order. */
export interface Ranges {
  size: number;
  /** Shorter only at the file's end. The bytes may be shared, so treat them as read-only. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** Up to so many bytes of a stream stay in memory. */
export const HELD_BYTES = 2 ** 25;

/**
 * For a format whose parts are found by their offsets. It covers the bytes that the input has not yet taken, and
 * the input is of no further use. A pipe or a gzip cannot seek, so a long one waits on the disk until the input closes.
 */
export async function rangesOf(
  input: Input,
  { scratchDirectory = tmpdir() }: Pick<ReadOptions, 'scratchDirectory'>,
  mostHeld = HELD_BYTES,
): Promise<Ranges> {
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
  const start = input.offset;
  const file = (await input.fill(mostHeld + 1)) ? new UnnamedFile(scratchDirectory) : undefined;
  input.spool = file;
  if (file) for await (const bytes of input.rest()) file.append([bytes]);
  if (input.broken) throw input.cutOff('the gzip is cut off');
  const size = start + (file?.size ?? input.bytes.length);
  input.ranges = {
    size,
    read: async (offset, length) =>
      offset < start
        ? new Uint8Array()
        : (file?.read(offset - start, length) ??
          input.bytes.subarray(offset - start, offset - start + length)),
  };
  return input.ranges;
}

/** All of a file that a library needs in one piece, aligned for typed arrays. */
export async function wholeFile(
  input: Input,
  format: string,
  mostBytes = MAX_HELD_BYTES,
): Promise<Uint8Array> {
  if (input.ranges ? input.ranges.size > mostBytes : await input.fill(mostBytes + 1))
    throw input.asWhole.fail(`${format} is read up to ${mostBytes / 1e9} GB`);
  const { size, read } = await rangesOf(input, {}, mostBytes);
  const bytes = await read(0, size);
  return bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
}
