import { beforeAll, expect, test } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import type { Frame } from '#shared/data/frame';
import { Chooser } from '#shared/loading/choose-chunks';
import { IDENTITY_TRANSFORM } from '#shared/projection/transform';
import { composeView } from '#shared/projection/view';
import { countMatches } from '#shared/query/evaluate';
import { listRuns } from '#shared/raster/runs';
import { sizesFor } from '#shared/raster/sizing';
import { PROVISIONAL_TIME } from '#shared/room/document';
import { createMemoryBlobs } from '../support/blobs.ts';
import { scopeOf } from '../support/queries.ts';
import { describeAs, openScene } from '../support/scenes.ts';

const SIDE = 1100;
/** Holds about 400,000 of the 1.2 million balls. */
const BUDGET = 22e6;
const viewport = { width: 400, height: 300 };
const scan = describeAs('scan');
let ground: Frame;

beforeAll(() => {
  const along = (place) => Float32Array.from({ length: SIDE * SIDE }, (_, at) => place(at));
  ground = {
    x: along((at) => at % SIDE),
    y: along((at) => Math.floor(at / SIDE)),
    z: along(() => 0),
    columns: new Map(),
  };
});

function above(x, y, focalLength) {
  return {
    position: [x, y, 0],
    pan: 0,
    pitch: -Math.PI / 2,
    tilt: 0,
    focalLength,
    fov: 0.7,
    near: null,
    orthographic: false,
  };
}

function loadedNear({ drawable }, x, y) {
  const [{ balls, origin }] = drawable.layers;
  const isNear = (offset, axis, centre) => Math.abs(offset + origin[axis] - centre) < 10.5;
  let count = 0;
  for (const { positions } of balls)
    for (let at = 0; at < positions.length; at += 3)
      count += +(isNear(positions[at], 0, x) && isNear(positions[at + 1], 1, y));
  return count;
}

test('a layer that is too large to hold has every ball where the camera or the cut is, within its budget', async () => {
  const { scene, restyle, network } = await openScene([ground], scan, BUDGET);
  await restyle({});
  const look = (camera) => {
    scene.lookFrom(camera, viewport);
    return scene.settled();
  };
  for (const [x, y, elsewhere] of [
    [100, 150, 1000],
    [950, 1000, 100],
  ]) {
    await look(above(x, y, 40));
    expect(loadedNear(scene, x, y)).toBe(21 * 21);
    expect(loadedNear(scene, elsewhere, elsewhere)).toBeLessThan((21 * 21) / 3);
    expect(scene.progress.loaded).toBeLessThan(SIDE ** 2 / 2);
  }

  // The finest balls keep their size, and coarser ones grow no wider than the gaps that are left.
  const view = composeView(above(950, 1000, 40), viewport, 'z');
  const runs = listRuns(scene.drawable, view);
  expect(runs.at(-1).growth).toBe(1);
  expect(runs[0].growth).toBeGreaterThan(1);
  expect(runs[0].grownShare * sizesFor(view, 1).grownRadius).toBeLessThan(1.5);

  const batch = scene.drawable.layers[0].balls.at(-1);
  const { ball, position } = await scene.describe({ layer: 'main', index: batch.first + 7 });
  expect(ball.id).toBe(position[1] * SIDE + position[0]);

  network.reads.length = 0;
  const square = [150, 100, 250, 100, 250, 200, 150, 200];
  const side = 100 / view.zoom;
  const { count } = await scene.lasso('main', square, above(500.5, 300.5, 40), viewport);
  expect(count).toBe((2 * Math.round(side / 2)) ** 2);
  expect(network.reads.length).toBeLessThan(scene.layers[0].frame.chunks.length / 2);

  await restyle({ cut: { min: [600, 600, -1], max: [640, 640, 1] } });
  await look(above(550, 550, 400));
  expect(loadedNear(scene, 620, 620)).toBe(21 * 21);
  expect(loadedNear(scene, 460, 460)).toBeLessThan((21 * 21) / 3);
});

test('a layer that fits the budget is loaded whole only once its import has ended', async () => {
  const { scene, place } = await openScene([ground], scan, 8 * BUDGET);
  await place({ createdAt: PROVISIONAL_TIME });
  scene.lookFrom(above(100, 150, 40), viewport);
  await scene.settled();
  expect(loadedNear(scene, 100, 150)).toBe(21 * 21);
  expect(scene.progress.loaded).toBeLessThan(SIDE ** 2 / 2);
  await place({ createdAt: 0 });
  expect(scene.progress.loaded).toBe(SIDE ** 2);
});

test('fine chunks fill in a first level that is far coarser, as that of an import under way is', () => {
  const view = composeView(above(0, 0, 1600), viewport, 'z');
  const bounds = { min: [-200, -200, 0], max: [200, 200, 0] } as const;
  const fine = Array.from({ length: 5 }, () => ({ count: 50_000, level: 1, stride: 16, bounds }));
  const chosenUnder = (stride) =>
    new Chooser().choose({ count: 1e8, chunks: [{ count: 100, level: 0, stride }, ...fine] }, 1e6, () => ({
      view,
      transform: IDENTITY_TRANSFORM,
    })).chunks.length;
  expect(chosenUnder(1000)).toBeGreaterThan(chosenUnder(64));
});

test('flight lines that pass by the eye, but not through the picture, are left out', () => {
  const line = (y) => ({
    count: 60_000,
    level: 1,
    stride: 1,
    bounds: { min: [-5000, y, 0], max: [5000, y + 20, 30] },
  });
  const chunks = [
    { count: 100, level: 0, stride: 4 },
    ...Array.from({ length: 200 }, (_, at) => line(20 * at - 2000)),
  ];
  const view = composeView({ ...above(0, 0, 160), pan: -0.2, pitch: 0.7 }, viewport, 'z');
  const { chunks: chosen } = new Chooser().choose({ count: 1e9, chunks }, 1e7, () => ({
    view,
    transform: IDENTITY_TRANSFORM,
  }));
  expect(chosen).toEqual(expect.arrayContaining([0, 99, 100, 101, 102]));
  expect(chosen.length).toBeLessThan(chunks.length / 4);
});

test('a query on the axes reads only the chunks that can match', async () => {
  const blobs = createMemoryBlobs();
  const { manifest } = await blobs.store([ground], scan);
  let reads = 0;
  const scope = await scopeOf(
    await openDataset(manifest, (hash) => {
      reads++;
      return blobs.readBlob(hash);
    }),
  );
  expect(await countMatches('x 10 to 19 and y < 5', scope)).toBe(50);
  expect(reads).toBeLessThan(scope.frame.chunks.length / 3);
  reads = 0;
  const triangle = 'POLYGON ((999.5 999.5, 1010 999.5, 999.5 1010, 999.5 999.5))';
  expect(await countMatches(triangle, scope)).toBe(55);
  expect(reads).toBeLessThan(scope.frame.chunks.length / 3);
  reads = 0;
  expect(await countMatches('within 1 of (x == 500 and y == 700)', scope)).toBe(5);
  expect(reads).toBeLessThan(scope.frame.chunks.length / 2);
  reads = 0;
  expect(await countMatches('polygon ((-1 -1, 2e3 -1, 2e3 2e3, -1 2e3))', scope)).toBe(SIDE * SIDE);
  expect(reads).toBe(0);
  await expect(countMatches('polygon ((0 0, 1 1))', scope)).rejects.toThrow('three corners');
  await expect(countMatches('polygon ((0 0, 1 1e999, 2 0))', scope)).rejects.toThrow('too large');
  expect(await countMatches('not (x 10 to 19 and y < 5)', scope)).toBe(SIDE * SIDE - 50);
  expect(await countMatches('x < 1 or y >= 1099', scope)).toBe(2 * SIDE - 1);
});
