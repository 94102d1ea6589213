import { describe, expect, test } from 'vitest';
import { referencedBlobs } from '#shared/chunks/blob-tree';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import { columnValue, countUp, joinColumns, pickRows, textColumn } from '#shared/data/columns';
import { hilbertOrder } from '#shared/data/hilbert';
import { joinFrames, numberRows } from '#shared/data/join-frames';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { seededRandom } from '#shared/data/random';
import { accumulatedDataset, addPart } from '#shared/live/appended-parts';
import { accumulate, createMemoryBlobs } from '../support/blobs.ts';

const description = { kind: 'particles', axes: ['x', 'y', 'z'], roles: { id: 'id' }, notices: [] };
const numbers = (values) => ({ kind: 'number', values });

function cloud(count, seed = 1) {
  const random = seededRandom(seed);
  const [x, y, z] = [0, 1, 2].map(() => Float64Array.from({ length: count }, random));
  const columns = new Map([
    ['id', numbers(countUp(count, 1000))],
    ['type', textColumn(count, (at) => `type ${at % 11}`)],
  ]);
  return { x, y, z, columns };
}

function shuffled(frame, seed) {
  const random = seededRandom(seed);
  const keys = Array.from(frame.x, random);
  const rows = countUp(keys.length).sort((a, b) => keys[a] - keys[b]);
  const [x, y, z] = [frame.x, frame.y, frame.z].map((axis) => pickRows(numbers(axis), rows).values);
  return {
    x,
    y,
    z,
    columns: new Map([...frame.columns].map(([name, column]) => [name, pickRows(column, rows)])),
  };
}

async function valuesOf(frame, pieceOf) {
  const joined = joinColumns(await Promise.all(frame.chunks.map((_, chunk) => pieceOf(chunk).load())));
  return Array.from(joined.values, (_, at) => columnValue(joined, at));
}

function axisOf(frame, axis) {
  return valuesOf(frame, (chunk) => ({
    load: async () => numbers((await frame.positions(chunk).load())[axis]),
  }));
}

describe('spatial order', () => {
  function lattice(side) {
    const axis = (stride) =>
      Float64Array.from({ length: side ** 3 }, (_, at) => Math.floor(at / stride) % side);
    return { x: axis(1), y: axis(side), z: axis(side * side) };
  }

  function longSteps({ x, y, z }, order) {
    const step = (a, b) => Math.hypot(x[a] - x[b], y[a] - y[b], z[a] - z[b]);
    return order.filter((ball, at) => at > 0 && step(ball, order[at - 1]) > 1).length;
  }

  test('walks a lattice one step at a time', () => {
    const balls = lattice(16);
    const order = hilbertOrder(balls);
    expect(order.toSorted()).toEqual(countUp(4096));
    expect(longSteps(balls, order)).toBe(0);
  });

  test('is not spoilt by a far outlier', () => {
    const balls = lattice(16);
    balls.x[2000] = 1e12;
    expect(longSteps(balls, hilbertOrder(balls))).toBeLessThan(3);
  });

  test('copes with balls that all coincide', () => {
    const same = new Float32Array(500);
    expect(hilbertOrder({ x: same, y: same, z: same })).toEqual(countUp(500));
  });
});

describe('a stored layer', () => {
  test('keeps every ball with its fields, id, row and bonds', async () => {
    const source = { ...cloud(70_000), bonds: Uint32Array.of(5, 69_999) };
    const frame = await (await createMemoryBlobs().store([source], description)).dataset.frame(0);
    const rows = await valuesOf(frame, frame.rows);
    expect(Uint32Array.from(rows).sort()).toEqual(countUp(70_000));
    expect(await axisOf(frame, 'y')).toEqual(rows.map((row) => source.y[row]));
    expect(await valuesOf(frame, frame.ids)).toEqual(rows.map((row) => row + 1000));
    expect(await valuesOf(frame, (chunk) => frame.column('type', chunk))).toEqual(
      rows.map((row) => `type ${row % 11}`),
    );
    expect(Array.from(await frame.bonds.load(), (ball) => rows[ball])).toEqual([5, 69_999]);
    expect(frame.columns[1].classes.map(({ label }) => label).slice(-2)).toEqual(['type 9', 'type 10']);
  });

  test('starts with an even sample of the whole', async () => {
    const source = cloud(200_000);
    source.x.sort();
    const frame = await (await createMemoryBlobs().store([source], description)).dataset.frame(0);
    const { x } = await frame.positions(0).load();
    expect(frame.chunks.map(({ level }) => level)).toEqual([0, 1, 2, 2, 2]);
    for (let tenth = 0; tenth < 10; tenth++) {
      expect(x.filter((value) => Math.floor(value * 10) === tenth).length / x.length).toBeCloseTo(0.1, 2);
    }
  });

  test('stores unchanging columns once, even when the file shuffles its rows', async () => {
    const frames = [1, 2, 3].map((seed) => shuffled(cloud(500, seed), seed));
    const { dataset } = await createMemoryBlobs().store(frames, description);
    const stored = await Promise.all([0, 1, 2].map((index) => dataset.frame(index)));
    expect(new Set(stored.map((frame) => frame.column('type', 0).key)).size).toBe(1);
    const ids = await valuesOf(stored[2], stored[2].ids);
    const { x } = cloud(500, 3);
    expect(await axisOf(stored[2], 'x')).toEqual(ids.map((id) => x[id - 1000]));
  });

  test('names balls by their rows in the file when ids repeat', async () => {
    const source = { ...cloud(3), rows: Uint32Array.of(0, 2, 5), skipped: 3 };
    source.columns.set('id', numbers(Uint8Array.of(1, 1, 2)));
    const frame = await (await createMemoryBlobs().store([source], description)).dataset.frame(0);
    expect((await valuesOf(frame, frame.ids)).sort()).toEqual([0, 2, 5]);
    expect(frame.skipped).toBe(3);
  });

  test('leaves strays out of the core but not the bounds', async () => {
    const source = cloud(1000);
    source.z[17] = 1e6;
    const { core, bounds } = await (await createMemoryBlobs().store([source], description)).dataset.frame(0);
    expect(bounds.max[2]).toBe(1e6);
    expect(core.max[2]).toBeCloseTo(1, 1);
  });

  test('holds a long trajectory of changing counts, and refers to all its blobs', async () => {
    const memory = createMemoryBlobs();
    const frames = Array.from({ length: 400 }, (_, time) => ({ ...cloud(time % 5, time), time }));
    const { manifest, dataset } = await memory.store(frames, description);
    for (let time = 0; time < 400; time++)
      expect(await dataset.frame(time)).toMatchObject({ time, count: time % 5 });
    expect(await referencedBlobs(manifest, memory.readBlob)).toEqual(new Set(memory.blobs.keys()));
    expect(await axisOf(await dataset.frame(399), 'x')).toEqual(expect.arrayContaining([...frames[399].x]));
    expect(memory.blobs.size, 'small frames after the first page need no blobs').toBeLessThan(150);
    await expect(dataset.frame(400)).rejects.toThrow('no frame 400');
  });

  test('gives no manifest when a write has failed', async () => {
    const writer = createDatasetWriter(() => Promise.reject(new Error('The disk is full.')));
    await expect(writer.add(cloud(10), description).then(() => writer.manifest())).rejects.toThrow(
      'disk is full',
    );
  });
});

describe('a layer in memory', () => {
  const parts = [{ ...cloud(2), rows: Uint32Array.of(0, 2), skipped: 1 }, cloud(3, 2)];
  const unnamed = { ...description, roles: {} };

  test('keeps the keys of earlier parts as it grows', async () => {
    const earlier = accumulate(parts.slice(0, 1), unnamed);
    const [before, after] = await Promise.all(
      [earlier, addPart(earlier, parts[1])].map((layer) => accumulatedDataset(layer).frame(0)),
    );
    expect(after.positions(0).key).toBe(before.positions(0).key);
    expect(after.positions(1).key).not.toBe(before.positions(0).key);
    expect(after).toMatchObject({ count: 5, skipped: 1 });
  });

  test('names its balls as the joined frame does', async () => {
    const joined = joinFrames([parts[0], numberRows(parts[1], 3)]);
    for (const dataset of [accumulatedDataset(accumulate(parts, unnamed)), datasetOfFrame(joined, unnamed)]) {
      const frame = await dataset.frame(0);
      expect(await valuesOf(frame, frame.ids)).toEqual([0, 2, 3, 4, 5]);
      expect(frame.columns[1].classes[0]).toEqual({ label: 'type 0', count: 2 });
    }
  });
});
