import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { constants, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { info } from '../../server/cli/commands/info.ts';
import { fileSource, readFrames } from '../../server/formats/index.ts';
import { join, npy, pack, writeLas, writeXtc } from '../support/binary-writers.ts';
import { read, readSource } from '../support/reading.ts';
import {
  lines,
  pcdHeader,
  pdbAtom,
  plyHeader,
  writeGro,
  writeLammps,
  writeXyz,
} from '../support/text-writers.ts';

const ONE = [[[1, 2, 3]]];

/** A source without an end, which tells how much was taken from it and whether it was closed. */
function endless(name: string, start: string | Buffer, piece: string | Buffer) {
  const state = { bytes: 0, closed: false };
  async function* open() {
    try {
      for (let next = start; ; next = piece) {
        state.bytes += next.length;
        yield Buffer.from(next);
      }
    } finally {
      state.closed = true;
    }
  }
  return { state, source: { name, open } };
}

test.each([
  ['a.ply', plyHeader('binary_little_endian', 4e9)],
  ['a.pcd', pcdHeader('binary_compressed', 4e9)],
  ['a.xyz', lines('4000000000', '', 'C 1 2 3')],
  ['a.gro', lines('title', '4000000000')],
  ['a.dump', lines('ITEM: NUMBER OF ATOMS', '4000000000')],
  ['a.npy', npy("'<f8'", [4e9, 3], Buffer.alloc(0))],
  ['a.las', writeLas(ONE).fill(255, 107, 111)],
  ['a.xtc', pack('i4', [1995, 2e9], true)],
])('%s that claims billions of balls is refused at its header', async (name, header) => {
  const { source, state } = endless(name, header, ' '.repeat(100));
  await expect(readSource(source)).rejects.toThrow(
    /, (line|offset) \d+: a frame of [\d,]+ balls is over the limit of 50,000,000$/,
  );
  expect(state.bytes).toBeLessThan(1000);
  expect(state.closed).toBe(true);
});

test('a PLY with more points than are held whole is read in batches', async () => {
  const { source } = endless('a.ply', plyHeader('binary_little_endian', 60e6), Buffer.alloc(4096));
  const { value } = await readFrames(source, { batchRows: 100 }).next();
  expect(value).toMatchObject({ frame: { x: { length: 100 } }, unfinished: true });
});

test.each([
  ['rows', `1,2,3.${'0'.repeat(9)}${' '.repeat(240)}\n`, 'the gzip expands over 100 times'],
  ['one line', '1', 'line 1: the line is over the limit of 16 MiB'],
])('a gzip of endless %s is refused early', async (_, text, cause) => {
  const member = gzipSync(text.repeat(2 ** 20 / text.length));
  const { source, state } = endless('a.csv.gz', member, member);
  await expect(readSource(source)).rejects.toThrow(cause);
  expect(state.bytes).toBeLessThan(2 ** 20);
});

test('a gzip that is still being written opens with its whole frames, unless it is a single one', async () => {
  const unfinished = (text: string) => gzipSync(text, { finishFlush: constants.Z_SYNC_FLUSH });
  const { positions, notices } = await read('a.xyz.gz', unfinished(`${writeXyz(ONE)}1\n\nC 4 5 6`));
  expect([positions, notices]).toEqual([ONE, ['The file is cut off after 1 whole frame.']]);
  await expect(read('a.csv.gz', unfinished('x,y,z\n1,2,3\n'))).rejects.toThrow('the gzip is cut off');
});

test('a gzip whose checksum is wrong is refused, though its points come before the checksum', async () => {
  const zipped = gzipSync(join(plyHeader('binary_little_endian', 1), Buffer.alloc(2 ** 20)));
  zipped[zipped.length - 6] ^= 1;
  await expect(read('a.ply.gz', zipped)).rejects.toThrow('the gzip is damaged');
});

test.each([
  ['a.xyz', `${writeXyz(ONE)}1\n\nC 1 2\x9b2J 3\n`, 'a.xyz, line 6: y is "2�2J", which is not a number'],
  [
    'a.pdb',
    lines('HEADER', pdbAtom(1, ' C', 'LIG', [1, 2, 3]).replace('2.000', '2.0x0')),
    'a.pdb, line 2: y is "2.0x0", which is not a number',
  ],
  [
    'a.gro',
    writeGro(ONE).replace('\n1\n', '\n2\n'),
    'a.gro, line 4: the line of atom 2 ends at column 30, before its coordinates do',
  ],
  ['a.dump', writeLammps(ONE).replace(' 3.000', ''), 'a.dump, line 10: expected 4 values, found 3'],
  ['a.ply', plyHeader('ascii', 1, 'real'), 'a.ply, line 4: "real" is not a PLY type'],
  ['a.las', writeLas(ONE).subarray(0, -1), 'a.las, offset 246: the file ends after 0 of 1 points'],
  [
    'a.npy',
    npy("'<f8'", [5, 1], Buffer.alloc(80)),
    "the array's shape is (5, 1), not N×2, N×3 or frames×N×3",
  ],
  ['a.npy', npy("'|O'", [5, 3], Buffer.alloc(80)), 'the array holds Python objects'],
  ['a.las', 'x,y,z\n1,2,3\n', 'a.las, offset 0: the file does not start as LAS does'],
  ['a.pdb', '<!DOCTYPE html>\n', 'this is a web page'],
  ['a.xlsx', 'PK\x03\x04\x14\0', 'the XLSX or zip file is damaged or cut off'],
  ['a.dat', '\0\0\x07\xc9 1 2 3\n', 'this is none of the formats that Ballroom reads'],
  ['a.csv', '', 'the file is empty'],
])('a broken %s is refused with its place and cause', async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

test('a reader that stops early has read little, and closes its source', async () => {
  const { source, state } = endless('a.xyz', '', writeXyz(ONE));
  let frames = 0;
  for await (const _ of readFrames(source)) if (++frames === 100) break;
  expect(state).toEqual({ bytes: 100 * writeXyz(ONE).length, closed: true });
});

test.each([false, true])("a source's own error passes through, gzipped: %s", async (zip) => {
  const cancelled = new Error('cancelled');
  async function* open() {
    yield zip ? gzipSync(writeXyz(ONE)) : Buffer.from(writeXyz(ONE));
    throw cancelled;
  }
  await expect(readSource({ name: 'a.xyz', open })).rejects.toBe(cancelled);
});

test('ballroom info pairs a structure with its trajectory, and names a missing file', async () => {
  const folder = mkdtempSync(joinPath(tmpdir(), 'ballroom-info-'));
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const [gro, xtc] = ['run.gro', 'run.xtc'].map((name) => joinPath(folder, name));
  writeFileSync(gro, writeGro(ONE));
  writeFileSync(xtc, writeXtc([[[10, 20, 40]], [[5, 5, 5]]]));
  const printed = async (paths: string[], options: object) => {
    await info(paths, options);
    return log.mock.lastCall[0];
  };
  expect(JSON.parse(await printed([gro, xtc], { json: true }))).toMatchObject({
    balls: 1,
    frames: 2,
    mean: [10, 20, 40],
    lastMean: [5, 5, 5],
    elements: { O: 1 },
  });
  expect(await printed([xtc], { topology: gro })).toMatch(/^frames +2\n(.*\n)+elements +O 1$/m);
  expect(() => fileSource(joinPath(folder, 'none.pdb'))).toThrow('none.pdb: there is no such file');
});
