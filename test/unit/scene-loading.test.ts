import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { accumulatedDataset, addPart } from '#shared/live/appended-parts';
import { shareBudget } from '#shared/loading/budget';
import { createLayer } from '#shared/room/document';
import { accumulate } from '../support/blobs.ts';
import { describeAs, frameOf, openScene, randomPoints } from '../support/scenes.ts';

const COUNT = 150_000;
const points = randomPoints(COUNT);
const large = frameOf(points, {
  heat: points.map((_, row) => row % 97),
  mass: points.map((_, row) => row % 89),
});
const small = frameOf(randomPoints(50));
const scan = describeAs('scan');

describe('loading a large layer', () => {
  test('draws an even sample from under a megabyte, and then whole levels up to every ball', async () => {
    const { scene, update, until, network, blobs, balls } = await openScene([large], scan);
    const counts = new Set<number>();
    const first = until(() => scene.layers.length > 0).then(() => ({
      reads: [...network.reads],
      balls: balls(),
    }));
    scene.onChange(() => counts.add(scene.layers.length && balls().length));
    await update();
    const { reads, balls: sample } = await first;
    expect(reads.reduce((sum, hash) => sum + gzipSync(blobs.get(hash) ?? '').length, 0)).toBeLessThan(1e6);
    const octants = new Array(8).fill(0);
    for (const { position } of sample)
      octants[position.reduce((sum, value) => 2 * sum + Number(value > 50), 0)]++;
    for (const count of octants) expect(count / sample.length).toBeCloseTo(1 / 8, 1);
    expect([0, COUNT / 16, COUNT / 4, COUNT]).toEqual(expect.arrayContaining([...counts]));
    expect(scene.progress).toEqual({ loaded: COUNT, wanted: COUNT, total: COUNT });
  });

  test('fetches a column only when a style needs it, and keeps the positions through a restyle', async () => {
    const { scene, update, restyle, network } = await openScene([large], scan);
    await update();
    const { frame } = scene.layers[0];
    const keysOf = (name: string) => frame.chunks.map((_, chunk) => frame.column(name, chunk).key);
    const before = scene.drawable.layers[0].balls;
    expect(network.reads).not.toContain(keysOf('heat')[0]);

    network.reads.length = 0;
    const chunkCounts = new Set<number>();
    scene.onChange(() => chunkCounts.add(scene.drawable.layers[0].balls.length));
    await restyle({ colour: { by: 'value', column: 'heat' } });
    expect(network.reads.toSorted()).toEqual(keysOf('heat').toSorted());
    expect([...chunkCounts]).toEqual([before.length]);
    for (const [chunk, batch] of scene.drawable.layers[0].balls.entries()) {
      expect(batch.positions).toBe(before[chunk].positions);
      expect(batch.colours).not.toBe(before[chunk].colours);
    }
  });

  test('applies scale, opacity and a cut at once, and is the same object while nothing changes', async () => {
    const { scene, update, restyle } = await openScene([small], scan);
    await update();
    const { drawable, layers } = scene;
    await update({ now: 500 });
    expect(scene.drawable).toBe(drawable);
    expect(scene.layers).toBe(layers);
    restyle({ scale: 2, opacity: 0.5, cut: { min: [0, 0, 0], max: [9, 9, 9] } });
    expect(scene.drawable.layers[0]).toMatchObject({ radiusScale: 2, opacity: 0.5, cut: expect.anything() });
    expect(scene.drawable.layers[0].balls[0]).toBe(drawable.layers[0].balls[0]);
  });

  test('stops at the densest even sample that the memory budget holds', async () => {
    const { scene, update } = await openScene([large], scan, 4e6);
    await update();
    expect(scene.progress).toEqual({ loaded: COUNT / 4, wanted: COUNT / 4, total: COUNT });
    expect(scene.drawable.layers[0].total).toBe(COUNT);
  });

  test('gives small layers all they need, and shares the rest among large ones', () => {
    const [huge, little, big] = shareBudget(1000, [2000, 50, 900]).map(({ drawn }) => drawn);
    expect([little, big]).toEqual([50, huge]);
    expect(huge + little + big).toBeLessThanOrEqual(1000);
  });

  test('loads no detail for a hidden layer', async () => {
    const { scene, restyle, network } = await openScene([large], scan);
    await restyle({ hidden: true });
    expect(scene.drawable.layers).toEqual([]);
    expect(scene.layers).toHaveLength(1);
    const { frame } = scene.layers[0];
    expect(network.reads).not.toContain(frame.positions(frame.chunks.length - 1).key);
    await restyle({});
    expect(scene.progress.loaded).toBe(COUNT);
  });
});

describe('faults', () => {
  test('a corrupt chunk is reported and never drawn, and the levels before it are', async () => {
    const { scene, update, blobs, store, balls } = await openScene([large], scan);
    const frame = await (await store([large], scan)).dataset.frame(0);
    const { key } = frame.positions(frame.chunks.length - 1);
    blobs.set(key, blobs.get(key)?.map((byte, at) => (at === 5000 ? byte ^ 1 : byte)) ?? new Uint8Array());
    await update();
    expect(scene.errors.get('main')).toMatch(/corrupt/);
    expect(balls()).toHaveLength(COUNT / 4);
  });

  test('a failed load is tried again by itself, and its error stays until that works', async () => {
    const { scene, update, network, until, balls } = await openScene([small], scan);
    network.before = async () => {
      if (network.reads.length > 1) throw new Error('Failed to fetch');
    };
    await update();
    expect(scene.errors.get('main')).toContain('Failed to fetch');
    scene.retry();
    expect(scene.errors.size).toBe(1);
    await scene.settled();
    network.before = async () => {};
    await until(() => scene.errors.size === 0);
    expect(balls()).toHaveLength(50);
  });

  test('a layer whose manifest is missing leaves the others alone', async () => {
    const { scene, update, document } = await openScene([small], scan);
    await update(
      {},
      { layers: { ...document().layers, constructor: createLayer('Lost', '0'.repeat(32), 1) } },
    );
    expect([...scene.errors.keys()]).toEqual(['constructor']);
    expect(scene.layers.map(({ id }) => id)).toEqual(['main']);
    await update({}, { layers: {} });
    expect(scene.errors.size + scene.drawable.layers.length).toBe(0);
  });

  test('a frame without balls draws nothing and still fits', async () => {
    const { scene, update, balls } = await openScene([frameOf([])], describeAs('table'));
    await update();
    expect(balls()).toEqual([]);
    expect(scene.fit({ width: 100, height: 100 }).focalLength).toBeGreaterThan(0);
  });
});

describe('live data', () => {
  test('shows the newest frame, with a steady pivot and radius', async () => {
    const particles = describeAs('particles');
    const { scene, update, feed, balls } = await openScene([small], particles);
    await update();
    const [{ transform }, { radius }] = [scene.layers[0], balls()[0]];
    for (const count of [60, 70]) feed(datasetOfFrame(frameOf(randomPoints(count, 130)), particles));
    await feed(datasetOfFrame(frameOf(randomPoints(80, 200)), particles));
    expect(balls()).toHaveLength(80);
    expect(scene.layers[0].transform).toEqual(transform);
    expect(balls()[0].radius).toBe(radius);
  });

  test('looks the same to a late joiner after it has grown, or gained a class', async () => {
    const particles = describeAs('particles', { category: 'state' });
    const live = (count, states) => {
      const state = Array.from({ length: count }, (_, ball) => states[ball % states.length]);
      return datasetOfFrame(frameOf(randomPoints(count, 100), { state }), particles);
    };
    const early = await openScene([small], particles);
    await early.feed(live(500, ['ill', 'well']));
    for (const frame of [live(500, ['ill', 'recovered', 'well']), live(5000, ['ill', 'recovered', 'well'])]) {
      const late = await openScene([small], particles);
      await Promise.all([early.feed(frame), late.feed(frame)]);
      expect(early.balls().map(({ colour }) => colour)).toEqual(late.balls().map(({ colour }) => colour));
      expect(early.balls()[0].radius).toBe(late.balls()[0].radius);
      expect(new Set(early.balls().map(({ colour }) => colour)).size).toBe(3);
    }
  });

  test('an accumulating layer keeps the arrays of its earlier parts', async () => {
    const parts = [1, 2, 3].map((seed) => frameOf(randomPoints((600 / seed ** 2) | 0, 100, seed)));
    const { scene, feed } = await openScene([small], scan);
    const earlier = accumulate(parts.slice(0, 2), scan);
    await feed(accumulatedDataset(earlier));
    const [before] = scene.drawable.layers[0].balls;
    await feed(accumulatedDataset(addPart(earlier, parts[2])));
    const after = scene.drawable.layers[0].balls;
    expect(after).toHaveLength(3);
    expect(after[0].positions).toBe(before.positions);
    expect(after[0].colours).toBe(before.colours);
  });
});
