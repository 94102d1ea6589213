import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { openDataset } from '#shared/chunks/open-dataset';
import { writeSegment, writeSegmentList } from '#shared/chunks/writing/segment-writer';
import { columnValue, countUp } from '#shared/data/columns';
import { numberRows } from '#shared/data/join-frames';
import { seededRandom } from '#shared/data/random';
import { boxSize } from '#shared/projection/box';
import { pairFiles } from '#shared/sync/pair-files';
import { readFrames } from '../../server/formats/read-frames.ts';
import { summarise } from '../../server/formats/summary.ts';
import { writeFile } from '../../server/imports/write-file.ts';
import { appendSegment } from '../../server/live/append-segment.ts';
import { createMemoryBlobs } from '../support/blobs.ts';

const description = { kind: 'scan', axes: ['x', 'y', 'z'], roles: {}, notices: [] };

function sourceOf(name, text) {
  const bytes = Buffer.from(text);
  async function* open() {
    for (let at = 0; at < bytes.length; at += 4096) yield bytes.subarray(at, at + 4096);
  }
  return { name, size: bytes.length, open };
}

async function importText(files, batchRows) {
  const blobs = createMemoryBlobs();
  const previews = [];
  const report = async ({ manifest }) => void (manifest && previews.push(manifest));
  const [file, ...parts] = Object.entries(files).map(([name, text]) => sourceOf(name, text));
  const writing = await writeFile(
    file,
    { parts, batchRows, scratchDirectory: tmpdir() },
    { ...blobs, report },
  );
  const manifest = await writing.manifest();
  const dataset = await openDataset(manifest, blobs.readBlob);
  return { blobs, manifest, previews, writing, frame: await dataset.frame(0) };
}

/** Every ball as its row, id, place and columns, in the file's order. */
async function ballsOf(frame) {
  const balls = [];
  for (const [chunk, { bounds }] of frame.chunks.entries()) {
    const { x, y, z } = await frame.positions(chunk).load();
    const pieces = [
      frame.rows(chunk),
      frame.ids(chunk),
      ...frame.columns.map(({ name }) => frame.column(name, chunk)),
    ];
    const columns = await Promise.all(pieces.map((piece) => piece.load()));
    if (bounds) expect([bounds.min[0], bounds.max[1]]).toEqual([Math.min(...x), Math.max(...y)]);
    for (let at = 0; at < x.length; at++)
      balls.push([...columns.map((column) => columnValue(column, at)), x[at], y[at], z[at]]);
  }
  return balls.sort((a, b) => a[0] - b[0]);
}

function gridLines(side, shuffled = false) {
  const random = seededRandom(4);
  const keys = Array.from({ length: side * side }, (_, at) => (shuffled ? random() : at));
  const places = [...countUp(keys.length)].sort((a, b) => keys[a] - keys[b]);
  return places.map((at) => `${at % side},${Math.floor(at / side)},${at % 7},${5 * at},kind ${at % 3}`);
}

const table = (lines) => `x,y,z,id,kind\n${lines.join('\n')}\n`;

describe('a still that is read in batches', () => {
  test.each([false, true])(
    'holds what it would as one segment, in compact chunks (shuffled: %s)',
    async (shuffled) => {
      const files = { 'a.csv': table(gridLines(150, shuffled).with(3000, ',,,1,lost')) };
      const [whole, { frame, blobs, manifest, previews }] = [
        await importText(files, 1e6),
        await importText(files, 250),
      ];
      expect(await ballsOf(frame)).toEqual(await ballsOf(whole.frame));
      expect(frame).toMatchObject({
        count: 22_499,
        skipped: 1,
        bounds: whole.frame.bounds,
        core: whole.frame.core,
      });
      expect(frame.columns[1].classes).toEqual(whole.frame.columns[1].classes);
      expect([...new Set(frame.chunks.map(({ stride }) => stride))]).toEqual([4096, 1024, 256, 64, 16, 4, 1]);
      const finest = frame.chunks.filter(({ stride }) => stride === 1).map(({ bounds }) => boxSize(bounds));
      expect(finest.reduce((sum, [wide, deep]) => sum + wide * deep, 0)).toBeLessThan(5 * 150 ** 2);
      for (const hash of [manifest, ...previews]) {
        for (const named of await referencedBlobs(hash, blobs.readBlob))
          expect(blobs.blobs.has(named)).toBe(true);
      }
      const early = await (await openDataset(previews[0], blobs.readBlob)).frame(0);
      expect(early.count).toBeLessThan(2000);
      expect(await ballsOf(early)).toHaveLength(early.count);
    },
  );

  test('keeps ids that outgrow a float64 only in a later batch', async () => {
    const large = '9007199254740993';
    const lastId = async (...late) => {
      const rows = [...gridLines(20), ...late.map((id) => `1,1,1,${id},late`)];
      return (await ballsOf((await importText({ 'a.csv': table(rows) }, 200)).frame)).at(-1)[1];
    };
    expect([await lastId(large), await lastId(5, large)]).toEqual([large, 401]);
  });

  test('names balls by their rows when an id comes again in a later batch', async () => {
    const { frame } = await importText({ 'a.csv': table([...gridLines(30), '1,1,1,5,late']) }, 200);
    expect((await ballsOf(frame)).at(-1).slice(0, 3)).toEqual([900, 900, 5]);
  });

  test('keeps the spelling of numbers in a column that a later batch or tile shows to be text', async () => {
    const codes = Array.from({ length: 900 }, (_, at) => (at < 600 ? ['1.50', '1.5', '1E3'][at % 3] : 'A1'));
    const lines = codes.map((code, at) => `${at},0,${at % 5},${code}`);
    const text = (some) => `x,y,z,code\n${some.join('\n')}\n`;
    const tiles = { 'a.xyz': text(lines.slice(0, 600)), 'b.xyz': text(lines.slice(600)) };
    for (const files of [{ 'a.csv': text(lines) }, tiles]) {
      const { frame, writing } = await importText(files, 200);
      expect([writing.balls, frame.columns[0].classes.length]).toEqual([900, 4]);
      expect((await ballsOf(frame)).map((ball) => ball[2])).toEqual(codes);
    }
    const pipe = { ...sourceOf('a.csv', text(lines)), size: undefined };
    expect((await summarise(pipe, { batchRows: 200 })).balls).toBe(900);
  });

  test('counts the empty cells of the batches before the first text', async () => {
    const lines = Array.from({ length: 900 }, (_, at) => `${at},0,${at % 5},${at < 800 ? '' : 'late'}`);
    const { frame } = await importText({ 'a.csv': `x,y,z,note\n${lines.join('\n')}` }, 200);
    expect(frame.columns[0].classes.map(({ count }) => count)).toEqual([800, 100]);
  });

  test.each([
    [
      'a.ply',
      'ply\nformat ascii 1.0\nelement vertex 900\nproperty float x\nproperty float y\nproperty float z\nend_header',
    ],
    ['a.pcd', 'FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 900\nDATA ascii'],
  ])('%s is whole, or is refused where it is cut off', async (name, header) => {
    const lines = [header, ...Array.from({ length: 900 }, (_, at) => `${at} 1 2`), ''];
    const { frame } = await importText({ [name]: lines.join('\n') }, 200);
    expect(await ballsOf(frame)).toEqual(Array.from({ length: 900 }, (_, at) => [at, at, at, 1, 2]));
    await expect(importText({ [name]: lines.toSpliced(-101, 100).join('\n') }, 200)).rejects.toThrow(
      'after 800 of 900 rows',
    );
  });

  test('may come from several tiles, whose rows count on', async () => {
    const tile = (name) => readFileSync(new URL(`../fixtures/formats/version-${name}.laz`, import.meta.url));
    const files = { 'east.laz': tile('1.1'), 'west.laz': tile('1.1') };
    expect(pairFiles(Object.keys(files).map((name) => ({ name })))).toHaveLength(1);
    const [one, both] = [await importText({ 'a.laz': tile('1.1') }, 1e6), await importText(files, 16)];
    const balls = await ballsOf(one.frame);
    expect(await ballsOf(both.frame)).toEqual([
      ...balls,
      ...balls.map(([row, id, ...rest]) => [row + 40, id + 40, ...rest]),
    ]);
    const [file, ...parts] = Object.entries(files).map(([name, bytes]) => sourceOf(name, bytes));
    const { frame } = (await readFrames(file, { parts }).next()).value;
    expect([frame.x.length, ...frame.columns.keys()]).toEqual([
      80,
      ...one.frame.columns.map(({ name }) => name),
    ]);
  });

  test('is summed up as a whole', async () => {
    const source = sourceOf('a.csv', table(gridLines(30)));
    const { mean, lastMean, ...whole } = await summarise(source);
    const near = mean.map((value) => expect.closeTo(value, 9));
    expect(await summarise(source, { batchRows: 200 })).toEqual({ ...whole, mean: near, lastMean: near });
  });
});

describe('appending', () => {
  const line = (count, from) => {
    const x = Float64Array.from({ length: count }, (_, at) => from + at);
    return { x, y: x, z: x, columns: new Map() };
  };

  test('leaves what is stored as it is, and keeps the segments few', async () => {
    const blobs = createMemoryBlobs();
    let { manifest } = await blobs.store([line(100_000, 0)], description);
    const size = () => [...blobs.blobs.values()].reduce((sum, { length }) => sum + length, 0);
    const before = size();
    for (let part = 0; part < 16; part++)
      ({ manifest } = await appendSegment(
        manifest,
        [{ frame: line(10, 1e5 + 10 * part), description }],
        blobs,
      ));
    const frame = await (await openDataset(manifest, blobs.readBlob)).frame(0);
    expect(size() - before).toBeLessThan(before / 10);
    expect(frame.chunks.filter(({ level }) => level === 0).map(({ count }) => count)).toEqual([25_000, 160]);
    expect((await ballsOf(frame)).every(([row, id, x], at) => row === at && id === at && x === at)).toBe(
      true,
    );
  });

  test('keeps rows and counts beyond 2³¹', async () => {
    const blobs = createMemoryBlobs();
    const { entry, facts } = await writeSegment(
      numberRows(line(5, 0), 3e9),
      description,
      false,
      blobs.writeBlob,
    );
    const still = { description, segments: [entry], facts: { ...facts, skipped: 3e9 }, uniqueIds: false };
    const { manifest } = await appendSegment(
      await writeSegmentList(still, blobs.writeBlob),
      [{ frame: line(3, 5), description }],
      blobs,
    );
    const frame = await (await openDataset(manifest, blobs.readBlob)).frame(0);
    expect((await ballsOf(frame)).map(([, id, x]) => id - x)).toEqual(new Array(8).fill(3e9));
  });
});
