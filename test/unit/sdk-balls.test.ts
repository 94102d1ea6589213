import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { packFrame, unpackFrame } from '#shared/chunks/packed-frame';
import { type Arrangement, arrange } from '#shared/data/arrangement';
import { columnValue } from '#shared/data/columns';
import { AROMATIC } from '#shared/data/frame';
import { joinFrames, numberRows } from '#shared/data/join-frames';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { seededRandom } from '#shared/data/random';
import { accumulatedDataset, addPart } from '#shared/live/appended-parts';
import { createDocument, createLayer } from '#shared/room/document';
import { layerNamed } from '#shared/room/layer-names';
import { toFrame } from '#shared/sdk/balls';
import { appendSegment } from '../../server/live/append-segment.ts';
import { accumulate, createMemoryBlobs } from '../support/blobs.ts';

const valuesOf = (column) => Array.from(column.values, (_, at) => columnValue(column, at));

describe("a script's arrays", () => {
  it('become columns with their roles', () => {
    const { frame, description } = toFrame({
      positions: new Float32Array([1, 2, 3, 4, 5, 6]),
      ids: new BigInt64Array([7n, 2n ** 60n]),
      colours: new Uint8Array([255, 0, 0, 0, 0, 255]),
      elements: ['Fe', 'N'],
      columns: { charge: [2, -1] },
    });
    expect([frame.x, frame.y, frame.z].map((axis) => [...axis])).toEqual([
      [1, 4],
      [2, 5],
      [3, 6],
    ]);
    expect(Object.fromEntries([...frame.columns].map(([name, column]) => [name, valuesOf(column)]))).toEqual({
      id: [7, '1152921504606846976'],
      red: [255, 0],
      green: [0, 0],
      blue: [0, 255],
      element: ['Fe', 'N'],
      charge: [2, -1],
    });
    expect(description).toMatchObject({ kind: 'molecule', colourMax: 255, roles: { id: 'id', red: 'red' } });
  });

  it('may be plain lists of BigInts or with gaps, or the pixels of a canvas', () => {
    const { frame } = toFrame({
      positions: [1, 2, 3, 4, 5, 6],
      ids: [7n, 2n ** 60n],
      colours: new Uint8ClampedArray(6).fill(9),
      columns: { name: ['a', null] },
      cell: null,
    });
    expect(['id', 'red', 'name'].map((name) => valuesOf(frame.columns.get(name)))).toEqual([
      [7, '1152921504606846976'],
      [9, 9],
      ['a', ''],
    ]);
  });

  it('lose a ball without a position, while the others keep their rows and bonds', () => {
    const { frame } = toFrame({
      x: [0, Number.NaN, 2, 3],
      y: [0, 0, 0, 0],
      z: [0, 0, 0, 0],
      bonds: [0, 1, 2, 3],
    });
    expect(frame).toMatchObject({ skipped: 1, rows: Uint32Array.of(0, 2, 3), bonds: Uint32Array.of(1, 2) });
  });

  it.each([
    [{ positions: [1, 2, 3, 4] }, '"positions" has 4 values'],
    [{ x: [1], y: [1, 2], z: [1] }, '"y" has 2 values'],
    [{ positions: [1, 2, 3], colours: [1] }, '"colours" has 1 values; expected 3'],
    [{ positions: [1, 2, 3], bonds: [0, 1] }, 'pairs of rows below 1'],
    [{ x: [1] }, 'Balls need "positions"'],
    [
      {
        positions: [
          [1, 2, 3],
          [4, 5, 6],
          [7, 8, 9],
        ],
      },
      /positions.*entry 0 is a list/,
    ],
    [{ positions: ['1', '2', '3'] }, /positions.*entry 0 is of type string/],
    [{ positions: 'abc' }, /positions.*an array of numbers/],
    [{ positions: [1, 2, 3], kind: 'atoms' }, /kind.*"molecule"/],
    [{ positions: [1, 2, 3], cell: [10, 10, 10] }, /cell.*\{origin, vectors, periodic\}/],
    [{ positions: [1, 2, 3], unit: 5 }, 'at unit'],
    [{ positions: [1, 2, 3], time: '5' }, 'at time'],
    [{ positions: [1, 2, 3], elements: [8] }, /elements.*symbols/],
    [{ positions: [1, 2, 3], colors: [1, 2, 3] }, /colors.*no such field.*colours/],
    [{ positions: [1, 2, 3], columns: { a: [{}] } }, 'at columns.a'],
    [{ positions: [1, 2, 3], ids: [1], columns: { id: [2] } }, '"ids" gives the column "id"'],
    [{ positions: [1, 2, 3], bonds: [0, 0.5] }, 'pairs of rows'],
    [null, 'Expected an object'],
  ])('are refused with the cause: %j', (balls, cause) => {
    expect(() => toFrame(balls)).toThrow(cause);
  });
});

it('finds a layer by id or name, and gives a new name the same id every time', () => {
  const document = { ...createDocument(''), layers: { a1: createLayer('run.xyz', '0'.repeat(32), 0) } };
  expect(['a1', 'run.xyz', 'stars'].map((name) => layerNamed(document, name))).toEqual(['a1', 'a1', 'stars']);
  expect(layerNamed(document, 'toString')).toMatch(/^toString-/);
  expect(layerNamed(document, 'my scan')).toMatch(/^myscan-\w+$/);
  expect(layerNamed(document, '点')).not.toBe(layerNamed(document, '雲'));
});

/** The frame as a viewer holds it while the parts wait, and as it is stored after each part in turn. */
async function shownAndStored([base, ...parts]) {
  const blobs = createMemoryBlobs();
  let { manifest, dataset } = await blobs.store([base.frame], base.description);
  const earlier = { description: base.description, stored: await dataset.frame(0), parts: [] };
  const shown = accumulatedDataset(parts.map(({ frame }) => frame).reduce(addPart, earlier));
  for (const part of parts) ({ manifest } = await appendSegment(manifest, [part], blobs));
  return [await shown.frame(0), await (await openDataset(manifest, blobs.readBlob)).frame(0)];
}

it('gives each ball of an accumulating layer the same id before and after it is stored', async () => {
  const part = fc.array(
    fc.oneof({ arbitrary: fc.integer(), weight: 5 }, { arbitrary: fc.constant(Number.NaN), weight: 1 }),
    { maxLength: 20 },
  );
  await fc.assert(
    fc.asyncProperty(part, fc.array(part, { minLength: 1, maxLength: 8 }), async (first, later) => {
      const parts = [[1, ...first], ...later].map((x) => toFrame({ x, y: x, z: x, columns: { copy: x } }));
      const rows = [1, ...first, ...later.flat()];
      const expected = rows.flatMap((x, row) => (Number.isNaN(x) ? [] : [[row, x]]));
      for (const frame of await shownAndStored(parts)) {
        const seen = [];
        for (const chunk of frame.chunks.keys()) {
          const copies = valuesOf(await frame.column('copy', chunk).load());
          seen.push(...valuesOf(await frame.ids(chunk).load()).map((id, at) => [id, copies[at]]));
        }
        expect(seen.sort(([a], [b]) => a - b)).toEqual(expected);
        expect(frame.skipped).toBe(rows.length - expected.length);
      }
    }),
    { seed: 6, numRuns: 60 },
  );
});

it('keeps the bonds of the stored balls and of each appended part', async () => {
  const parts = [0, 10, 20, 30, 40].map((first) =>
    toFrame({ x: [first, first + 1], y: [0, 0], z: [0, 0], bonds: first === 10 ? undefined : [0, 1] }),
  );
  for (const frame of await shownAndStored(parts)) {
    const places = await Promise.all(frame.chunks.map((_, chunk) => frame.positions(chunk).load()));
    const x = places.flatMap(({ x }) => [...x]);
    expect(Array.from(await frame.bonds.load(), (ball) => x[ball])).toEqual([0, 1, 20, 21, 30, 31, 40, 41]);
  }
});

it("shows a large live frame coarse to fine, with each ball's own id, values and bonds", async () => {
  const random = seededRandom(6);
  const ids = Uint32Array.from({ length: 70_000 }, (_, row) => 3 * row);
  const [y, z] = [0, 1].map(() => Float32Array.from(ids, random));
  let earlier: Arrangement;
  for (const step of [0, 1]) {
    const { frame, description } = toFrame({ x: ids.map((id) => id + step), y, z, ids, bonds: [5, 69_000] });
    const arrangement = arrange(frame, description, earlier);
    const dataset = datasetOfFrame(frame, description, arrangement);
    expect(arrangement.order).toBe((earlier ?? arrangement).order);
    earlier = arrangement;
    const shown = await dataset.frame(0);
    const all = async (piece) => Promise.all([...shown.chunks.keys()].map((chunk) => piece(chunk).load()));
    const shownIds = (await all(shown.ids)).flatMap(valuesOf);
    expect(shown.chunks.map(({ level }) => level)).toEqual([0, 1]);
    expect(new Set(shownIds).size).toBe(70_000);
    expect(
      (await all(shown.positions)).flatMap(({ x }) => [...x]).every((x, at) => x === shownIds[at] + step),
    ).toBe(true);
    expect(Array.from(await shown.bonds.load(), (ball) => shownIds[ball])).toEqual([15, 207_000]);
  }
});

describe("bond orders and a frame's own values", () => {
  const { frame, description } = toFrame({
    positions: [0, 0, 0, Number.NaN, 0, 0, 2, 0, 0, 3, 0, 0],
    bonds: [0, 1, 0, 2, 2, 3],
    bondOrders: [3, 2, 1.5],
    values: { energy: -3.5, pressure: Number.NaN },
  });
  const expected = { bondOrders: Uint8Array.of(2, AROMATIC), values: { energy: -3.5 } };

  it('survive packing, storing and arranging', async () => {
    expect(unpackFrame(packFrame(frame, description)).frame).toMatchObject(expected);
    const stored = await createMemoryBlobs().store([frame], description);
    for (const dataset of [stored.dataset, datasetOfFrame(frame, description, arrange(frame, description))]) {
      const { bondOrders, values } = await dataset.frame(0);
      expect({ bondOrders: await bondOrders.load(), values }).toEqual(expected);
    }
  });

  it('take appended bonds without orders as single', async () => {
    const plain = toFrame({ positions: [0, 0, 1, 0, 0, 2], bonds: [0, 1] }).frame;
    expect([...joinFrames([frame, numberRows(plain, 4)]).bondOrders]).toEqual([2, AROMATIC, 1]);
    const stacked = await accumulatedDataset(accumulate([frame, plain], description)).frame(0);
    expect([...(await stacked.bondOrders.load())]).toEqual([2, AROMATIC, 1]);
  });

  it('are refused where the orders do not match the bonds', () => {
    expect(() => toFrame({ positions: [0, 0, 0], bondOrders: [1] })).toThrow('each of the 0 bonds');
  });
});
