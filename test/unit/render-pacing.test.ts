import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { chunksOf } from '#shared/data/levels';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { cutIntoBands, evenOut } from '../../client/render/cpu/bands.ts';
import { countBalls, detailSteps, thinScene } from '../../client/render/detail.ts';
import { createPacer } from '../../client/render/pacer.ts';
import { layerOf, sceneOf } from '../support/drawables.ts';

/** Pacing looks at the arrays' identities and lengths alone. */
function batches(total) {
  return chunksOf(total).map(({ first, count, level }) => ({
    first,
    level,
    positions: {},
    radii: 1,
    colours: { length: count },
  }));
}

function shotOf(balls, overrides = {}, pixelRatio = 1) {
  const scene = sceneOf([layerOf(balls, overrides)]);
  return { scene, camera: DEFAULT_CAMERA, viewport: { width: 1280, height: 720 }, pixelRatio };
}

describe('the steps of detail', () => {
  test('go from every ball at full size to ever less work', () => {
    const steps = detailSteps(shotOf(batches(1e7), {}, 2), 6);
    expect(steps[0]).toMatchObject({ level: Infinity, pixelRatio: 2 });
    expect(steps.at(-1)).toMatchObject({ level: 1, pixelRatio: expect.closeTo(0.5) });
    expect(steps.slice(1).filter((step, index) => step.work >= steps[index].work)).toEqual([]);
  });

  test('never thin a small scene, nor draw it below one pixel for each CSS pixel', () => {
    const steps = detailSteps(shotOf(batches(40_000), {}, 3), 6);
    expect(steps.map((step) => step.level)).toEqual(steps.map(() => Infinity));
    expect(steps.at(-1).pixelRatio).toBe(1);
    expect(detailSteps(shotOf(batches(40_000)), 6)).toHaveLength(1);
  });

  test('keep every ball while the pixels cost more, unless the balls must be sorted', () => {
    const levels = (layer) => detailSteps(shotOf(batches(1e5), layer), 1.5).map(({ level }) => level);
    expect(levels({})).toEqual([Infinity, Infinity, Infinity]);
    expect(levels({ opacity: 0.5 }).at(-1)).toBe(0);
  });

  test('drop the bonds of a thinned layer, and keep its hairlines', () => {
    const sticks = [0.2, 0].map((radius) => ({ ends: {}, colours: { length: radius ? 2e6 : 24 }, radius }));
    const { scene } = shotOf(batches(1e6), { sticks });
    expect(thinScene(scene, 1).layers[0].sticks).toEqual([sticks[1]]);
    expect(thinScene(scene, Infinity).layers[0].sticks).toEqual(sticks);
  });

  test('keep a trace, whose balls are hidden within it', () => {
    const sticks = [{ ends: {}, colours: { length: 4e5 }, radius: 1 }];
    expect(thinScene(shotOf(batches(2e5), { sticks }).scene, 0).layers[0].sticks).toEqual(sticks);
  });
});

describe('pacing', () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  /** A machine that takes `cost(balls)` milliseconds for a picture, waits `delay` more, and heeds an abort within 5. */
  function simulate(cost, delay = 0) {
    const pictures = [];
    const painter = {
      costs: { pixelsPerBall: 6, firstAllowance: 300_000, targetMilliseconds: 20, limitMilliseconds: 27 },
      keepOnly() {},
      async paint({ scene, slicing, onShown }) {
        const milliseconds = cost(countBalls(scene.layers));
        for (let left = milliseconds + delay; left > 0; left -= 5) {
          await new Promise((resolve) => setTimeout(resolve, Math.min(5, left)));
          if (slicing?.signal.aborted) return milliseconds;
        }
        onShown();
        return milliseconds;
      },
    };
    const pacer = createPacer(painter, (picture) => pictures.push({ ...picture, time: performance.now() }));
    let pan = 0;
    async function drag(shot, frames) {
      for (let frame = 0; frame < frames; frame++) {
        pacer.show({ ...shot, camera: { ...shot.camera, pan: ++pan } });
        await vi.advanceTimersByTimeAsync(16);
      }
      return pan;
    }
    return { pacer, pictures, drag };
  }

  test.each([
    ['slow', 2000, 39_063],
    ['usual', 10_000, 156_250],
    ['fast', 1e6, 1e7],
  ])('a %s machine settles on the most balls that it draws in time', async (_, perMillisecond, drawn) => {
    const { pictures, drag } = simulate((balls) => 4 + balls / perMillisecond);
    await drag(shotOf(batches(1e7)), 300);
    const late = pictures.slice(-100);
    expect(late.filter((picture) => picture.drawn === drawn).length).toBeGreaterThan(95);
    expect((late.at(-1).time - late[0].time) / 99).toBeLessThan(27);
  });

  test('a step that fits only now and then is soon left alone', async () => {
    let count = 0;
    const { pictures, drag } = simulate((balls) => (balls < 1e5 ? 5 : count++ % 12 < 6 ? 22 : 32));
    await drag(shotOf(batches(1e7)), 600);
    const late = pictures.slice(-300);
    expect(late.filter((picture, index) => picture.drawn > late[index - 1]?.drawn).length).toBeLessThan(3);
  });

  test('a high fixed cost does not hold back detail that costs no more', async () => {
    const { pictures, drag } = simulate(() => 17);
    await drag(shotOf(batches(1e7)), 300);
    expect(pictures.at(-1).drawn).toBe(1e7);
  });

  test('a page that is busy with other work keeps its detail', async () => {
    const { pictures, drag } = simulate(() => 10, 30);
    await drag(shotOf(batches(1e5)), 100);
    expect(new Set(pictures.map(({ drawn }) => drawn))).toEqual(new Set([1e5]));
  });

  test('at rest the picture gets every ball, then smooth edges, and then nothing more is drawn', async () => {
    const { pacer, pictures, drag } = simulate((balls) => balls / 10_000);
    const pan = await drag(shotOf(batches(1e7)), 10);
    expect(pacer.resting).toBe(false);
    await vi.runAllTimersAsync();
    expect(pictures.slice(-3)).toMatchObject([
      { camera: { pan }, drawn: 156_250, final: false },
      { drawn: 1e7, final: false },
      { drawn: 1e7, final: true },
    ]);
    expect(pacer.resting).toBe(true);
  });

  test('a drag does not wait for refining to end', async () => {
    const { pictures, drag } = simulate((balls) => balls / 10_000);
    const shot = shotOf(batches(1e7));
    await drag(shot, 10);
    await vi.advanceTimersByTimeAsync(500);
    const pan = await drag(shot, 1);
    await vi.advanceTimersByTimeAsync(10);
    expect(pictures.at(-1).camera.pan).toBe(pan);
  });

  test('sticks that follow their balls end the picture without them, and are drawn at once', async () => {
    const { pacer, pictures } = simulate((balls) => balls / 1000);
    const balls = batches(1e6);
    pacer.show(shotOf(balls));
    await vi.advanceTimersByTimeAsync(900);
    const [count, arrivedAt] = [pictures.length, performance.now()];
    pacer.show(shotOf(balls, { sticks: [{ ends: {}, colours: { length: 2e6 }, radius: 0.2 }] }));
    await vi.runAllTimersAsync();
    expect(pictures[count].drawn).toBe(1e6);
    expect(pictures[count].time - arrivedAt).toBeCloseTo(1000, -1.5);
  });

  test('while data arrives under a still camera, the picture never loses detail', async () => {
    const { pacer, pictures } = simulate((balls) => balls / 10_000);
    const all = batches(2e6);
    for (let loaded = 1; loaded <= all.length; loaded++) {
      pacer.show(shotOf(all.slice(0, loaded), { total: 2e6, gap: 1 / loaded }));
      await vi.advanceTimersByTimeAsync(60);
    }
    await vi.runAllTimersAsync();
    const counts = pictures.map((picture) => picture.drawn);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    expect(new Set(counts).size).toBeGreaterThan(4);
    expect(pictures.at(-1)).toMatchObject({ drawn: 2e6, final: true });
  });
});

test('bands come to take equal times, and always cover the picture', () => {
  // All the work lies in the lowest third.
  const timeOf = ({ top, height }) => Math.max(0, top + height - Math.max(top, 480)) / 4 + 2;
  let shares = [1, 1, 1];
  for (let picture = 0; picture < 40; picture++)
    shares = evenOut(shares, cutIntoBands(400, 720, shares).map(timeOf));
  const bands = cutIntoBands(400, 720, shares);
  expect(Math.max(...bands.map(timeOf))).toBeLessThan(30);
  expect(bands.map(({ top, height }) => top + height)).toEqual([bands[1].top, bands[2].top, 720]);
  expect(cutIntoBands(1, 1, shares)).toEqual([{ left: 0, top: 0, width: 1, height: 1 }]);
  expect(cutIntoBands(8, 2, [3, 1])).toEqual([
    { left: 0, top: 0, width: 6, height: 2 },
    { left: 6, top: 0, width: 2, height: 2 },
  ]);
});
