import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { PIECE_BYTES } from '#shared/protocol/imports';
import { openInput } from '../../server/formats/input/open-input.ts';
import { rangesOf } from '../../server/formats/input/ranges.ts';
import { sourceOf } from '../../server/imports/sources.ts';
import { memorySource } from '../support/reading.ts';

const bytes = Buffer.alloc(2.5 * PIECE_BYTES).map((_, at) => (at * 7 + (at >> 9)) % 251);

function uploaded(pieceBytes: number) {
  const pieces = Array.from({ length: Math.ceil(bytes.length / pieceBytes) }, (_, at) =>
    String(at * pieceBytes),
  );
  return sourceOf({ name: 'a', size: bytes.length, pieces }, async (start) =>
    bytes.subarray(Number(start), Number(start) + pieceBytes),
  );
}

test.each([
  ['an upload', uploaded(PIECE_BYTES)],
  ['an upload in pieces of another size', uploaded(900_000)],
  ['a pipe', memorySource('a', bytes, 65_536)],
  ['a gzip', memorySource('a.gz', gzipSync(bytes))],
])('a reader can take any range of %s, and then the stream', async (_, source) => {
  const input = await openInput(source);
  const { size, read } = await rangesOf(input, {});
  expect(size).toBe(bytes.length);
  for (const [offset, length] of [
    [size - 8, 100],
    [0, 4],
    [899_990, 1_200_000],
    [size + 1, 4],
  ])
    expect(bytes.subarray(offset, offset + length).equals(await read(offset, length))).toBe(true);
  expect(await input.take(4, 'its start')).toEqual(bytes.subarray(0, 4));
});
