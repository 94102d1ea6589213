import { expect, test, vi } from 'vitest';
import { complete } from '#shared/async/steps';
import { seededRandom } from '#shared/data/random';
import { composeView, DEFAULT_CAMERA } from '#shared/projection/index';
import { thinCrowds } from '#shared/raster/balls/thin-crowds';
import { createRasteriser } from '#shared/raster/rasteriser';
import { listRuns } from '#shared/raster/runs';
import { sizesFor } from '#shared/raster/sizing';
import { Capsule } from '#shared/raster/sticks/capsule';
import { arrangedBatches, layerOf, randomShot, sceneOf } from '../support/drawables.ts';

const rasteriser = createRasteriser();
const camera = { ...DEFAULT_CAMERA, pan: 0.3, pitch: 0.2, focalLength: 7 };

/** Balls of radius 1, spread evenly over a box with these sides. */
function crowd(count, sides, opacity = 1) {
  const random = seededRandom(count);
  const balls = Array.from({ length: count }, () => ({
    at: sides.map((side) => side * (random() - 0.5)),
    radius: 1,
  }));
  return sceneOf([layerOf(arrangedBatches(balls), { opacity })]);
}

function countDrawn(scene, viewport) {
  const view = composeView(camera, viewport, scene.up);
  const runs = complete(thinCrowds(listRuns(scene, view), view, sizesFor(view, 1)));
  return runs.reduce((sum, { batch }) => sum + batch.colours.filter((colour) => colour >>> 24).length, 0);
}

function differences(scene, viewport, from = camera) {
  const [culled, brute] = [false, true].map(
    (bruteForce) => rasteriser.draw(scene, from, viewport, { bruteForce }).pixels,
  );
  return Array.from(culled, (value, at) => Math.abs(value - brute[at]));
}

const SHAPES = [
  ['equal points', [0, 0, 0]],
  ['nearly equal points', [1e-4, 1e-4, 1e-4]],
  ['a dense cube', [1, 1, 1]],
  ['a dense plane', [1, 1, 0]],
  ['a dense line', [2, 0, 0]],
];

test.each(SHAPES)('of %s, only as many are drawn as the picture needs', (_, sides) => {
  expect(countDrawn(crowd(40_000, sides), { width: 1280, height: 720 })).toBeLessThan(600);
  expect(countDrawn(crowd(40_000, sides, 0.5), { width: 1280, height: 720 })).toBeLessThan(4000);
});

test.each(SHAPES)('%s look as they would with every ball drawn', (_, sides) => {
  const viewport = { width: 240, height: 200 };
  for (const opacity of [1, 0.4]) {
    const scene = crowd(6000, sides, opacity);
    expect(countDrawn(scene, viewport)).toBeLessThan(6000);
    const all = differences(scene, viewport);
    expect(all.filter((difference) => difference > 32).length / all.length).toBeLessThan(0.01);
  }
});

test('a pick among equal points names the one whose colour shows', () => {
  const scene = crowd(40_000, [0, 0, 0]);
  rasteriser.draw(scene, camera, { width: 1280, height: 720 });
  expect(rasteriser.pick(640, 360)).toMatchObject({ index: 0 });
});

test('translucent balls that nothing is left of are passed over', () => {
  for (let seed = 0; seed < 12; seed++) {
    const { scene, camera, viewport } = randomShot(seed, 600);
    Object.assign(scene.layers[0], { opacity: 0.7, radiusScale: 4 });
    expect(differences(scene, viewport, camera).filter((difference) => difference > 1)).toEqual([]);
  }
});

test('of many sticks on one another, a few are drawn, and all of a tube', () => {
  const countHits = (count, endsOf) => {
    const ends = Float32Array.from(Array.from({ length: count }, (_, at) => endsOf(at)).flat());
    const sticks = [{ ends, colours: new Uint32Array(2 * count).fill(0xff0000ff), radius: 0.2 }];
    const hit = vi.spyOn(Capsule.prototype, 'hit');
    rasteriser.draw(sceneOf([layerOf([], { sticks })]), camera, { width: 240, height: 200 });
    const { length } = hit.mock.calls;
    hit.mockRestore();
    return length;
  };
  const equal = () => [0, 0, 0, 1, 0, 0];
  expect(countHits(1000, equal)).toBeLessThan(10 * countHits(1, equal));
  const tube = (at) => [at / 20 - 2, 0, 0, at / 20 - 1.95, 0, 0];
  expect(countHits(80, tube)).toBeGreaterThan(30 * countHits(1, tube));
});
