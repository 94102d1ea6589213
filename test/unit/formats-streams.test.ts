import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readFrames } from '../../server/formats/read-frames.ts';
import { npy } from '../support/binary-writers.ts';

const scratchDirectory = mkdtempSync(join(tmpdir(), 'ballroom-streams-'));
afterAll(() => rmSync(scratchDirectory, { recursive: true }));

/** The larger is more than a reader holds of a pipe. */
const COUNTS = [1000, 3_000_000];
const PERIOD = 500;
const valueAt = (axis, row) => (row % PERIOD) + axis * PERIOD;

function axesOf(count) {
  return [0, 1, 2].map((axis) =>
    Buffer.from(new Float32Array(count).map((_, row) => valueAt(axis, row)).buffer),
  );
}

/** Spells out one period, and repeats it from there on. */
function lzf(plain) {
  const bytes = [];
  const back = 4 * PERIOD - 1;
  for (let at = 0; at < 4 * PERIOD; at += 20) bytes.push(19, ...plain.subarray(at, at + 20));
  for (let at = 4 * PERIOD; at < plain.length; at += 200) bytes.push(224 | (back >> 8), 200 - 9, back & 255);
  return Buffer.from(bytes);
}

test('a long table on a pipe is read again from the disk when its last row makes a column text', async () => {
  const piece = Buffer.from(`1,2,3,1.50,${'a'.repeat(1000)}\n`.repeat(1000));
  async function* open() {
    yield Buffer.from('x,y,z,code,remark\n');
    for (let count = 0; count < 40; count++) yield piece;
    yield Buffer.from('1,2,3,V27,\n');
  }
  const labels = [];
  for await (const { frame } of readFrames({ name: 'pipe', open }, { scratchDirectory }))
    labels.push([frame.x.length, ...frame.columns.get('code').labels]);
  expect(labels).toEqual([[40_001, '1.50', 'V27']]);
});

const FILES = {
  'a.npy': (count) => npy("'<f4'", [count, 3], Buffer.concat(axesOf(count)), true),
  'a.pcd'(count) {
    const packed = Buffer.concat(axesOf(count).map(lzf));
    const header = `FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS ${count}\nDATA binary_compressed\n`;
    const sizes = Uint32Array.of(packed.length, 12 * count);
    return Buffer.concat([Buffer.from(header), Buffer.from(sizes.buffer), packed]);
  },
};

async function readPiped(name, bytes, batchRows) {
  async function* open() {
    for (let at = 0; at < bytes.length; at += 65_521) yield bytes.subarray(at, at + 65_521);
  }
  const read = { batches: 0, rows: 0, wrong: 0 };
  for await (const { frame } of readFrames({ name, open }, { batchRows, scratchDirectory })) {
    for (const [axis, values] of [frame.x, frame.y, frame.z].entries())
      for (let at = 0; at < values.length; at++)
        if (values[at] !== valueAt(axis, read.rows + at)) read.wrong++;
    read.rows += frame.x.length;
    read.batches++;
  }
  return read;
}

test.each(Object.keys(FILES).flatMap((name) => COUNTS.map((count) => [name, count])))(
  '%s of %i points, which goes column by column, comes from a pipe in batches',
  async (name, count) => {
    const bytes = FILES[name](count);
    const batchRows = Math.ceil(count / 7);
    expect(await readPiped(name, bytes, batchRows)).toEqual({ batches: 7, rows: count, wrong: 0 });
    await expect(readPiped(name, bytes.subarray(0, -9), batchRows)).rejects.toThrow('the file ends inside');
    expect(readdirSync(scratchDirectory)).toEqual([]);
  },
);
