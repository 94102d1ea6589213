import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { seededRandom } from '#shared/data/random';
import { cell, describeAs, frameOf, openScene, randomPoints } from '../support/scenes.ts';

const description = describeAs('particles', { id: 'id' });

/** Two balls, of which 7 is at y = the frame's index. Their rows swap from frame to frame. */
function movie(length: number) {
  return Array.from({ length }, (_, index) => {
    const rows = [
      { id: 7, point: [0, index, 0] },
      { id: 9, point: [5, 0, 0] },
    ];
    if (index % 2) rows.reverse();
    return frameOf(
      rows.map(({ point }) => point),
      { id: rows.map(({ id }) => id) },
    );
  });
}

/** Plays in simulated time, 20 pictures a second, and gives the frame that each showed. */
async function watch(
  room: Awaited<ReturnType<typeof openScene>>,
  delay: number | ((hash: string) => number),
  seconds: number,
  look = (): void => {},
) {
  // Loads under way began on the real clock, so the simulated one goes on from there.
  const realTime = performance.now();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  vi.advanceTimersByTime(realTime - performance.now());
  room.network.before = (hash) =>
    new Promise((resolve) => setTimeout(resolve, typeof delay === 'number' ? delay : delay(hash)));
  const shown: number[] = [];
  for (let now = 50; now <= seconds * 1000; now += 50) {
    await vi.advanceTimersByTimeAsync(50);
    room.update({ now });
    shown.push(room.scene.layers[0].frameIndex);
    look();
  }
  return shown;
}

afterEach(async () => {
  if (vi.isFakeTimers()) await vi.advanceTimersByTimeAsync(5000);
  vi.useRealTimers();
});

describe('playback', () => {
  test("shows the frame of the room's clock, with a steady pivot, and stops at the end", async () => {
    const { scene, play, update } = await openScene(movie(20), description);
    await play({ rate: 10, loop: false });
    const { transform } = scene.layers[0];
    await update({ now: 750 });
    expect(scene).toMatchObject({ frameCount: 20, animated: true, layers: [{ frameIndex: 7, transform }] });
    await update({ now: 9000 });
    expect(scene).toMatchObject({ animated: false, layers: [{ frameIndex: 19 }] });
  });

  test('fetching ahead hides the delay of the network, and a loop is fetched once', async () => {
    const room = await openScene(movie(40), description);
    await room.play({ rate: 20 });
    const shown = await watch(room, 120, 6);
    expect(shown.slice(20)).toEqual(shown.map((_, picture) => (picture + 1) % 40).slice(20));
    expect(new Set(room.network.reads).size).toBe(room.network.reads.length);
  });

  test.each([1, -1])(
    'a slow viewer skips frames, keeps moving and stays with the clock (direction %i)',
    async (direction) => {
      const room = await openScene(movie(700), description);
      const start = direction > 0 ? 0 : 699;
      await room.play({ frame: start, rate: 60 * direction, loop: false });
      const played = (await watch(room, 900, 10)).map((frame) => Math.abs(frame - start));
      expect(played).toEqual(played.toSorted((a, b) => a - b));
      expect(new Set(played.slice(120)).size).toBeGreaterThan(6);
      expect(room.network.reads.length).toBeLessThan(100);
      for (const [picture, frame] of [...played.entries()].slice(120)) {
        expect(3 * (picture + 1) - frame).toBeGreaterThanOrEqual(0);
        expect(3 * (picture + 1) - frame).toBeLessThan(60);
      }
    },
  );

  test('large frames play as samples on a slow line, whole on a quick one, and fill in on pause', async () => {
    const count = 270_000;
    const still = frameOf(randomPoints(count));
    const frames = Array.from({ length: 8 }, (_, index) => ({ ...still, x: still.x.map((x) => x + index) }));
    // The budget holds a few of them.
    const room = await openScene(frames, describeAs('particles'), 40e6);
    await room.play({ rate: 4 });
    const shown = await watch(room, 150, 12);
    expect(new Set(shown.slice(-40)).size).toBe(frames.length);
    expect(room.scene.progress.loaded).toBeLessThan(count);

    const paused = room.play({ frame: 5, rate: 0 });
    await vi.advanceTimersByTimeAsync(3000);
    await paused;
    expect(room.scene).toMatchObject({ progress: { loaded: count }, layers: [{ frameIndex: 5 }] });

    room.play({ rate: 4 });
    await watch(room, 1, 6);
    expect(room.scene.progress.loaded).toBe(count);
  });

  test('after any changes on a failing network, it ends as a fresh scene would', async () => {
    const action = fc.record({
      frame: fc.nat(11),
      rate: fc.constantFrom(0, 0, 30, -5),
      column: fc.constantFrom('x', 'y', 'id'),
      hidden: fc.nat(5).map((draw) => draw === 0),
      wait: fc.nat(300),
    });
    const property = fc.asyncProperty(fc.array(action, { minLength: 1 }), fc.nat(), async (actions, seed) => {
      const [room, fresh] = [
        await openScene(movie(12), description),
        await openScene(movie(12), description),
      ];
      const random = seededRandom(seed);
      room.network.before = () =>
        new Promise((resolve, reject) => setTimeout(random() < 0.2 ? reject : resolve, 400 * random()));
      for (const { frame, rate, column, hidden, wait } of actions) {
        room.restyle({ colour: { by: 'class', column }, hidden });
        room.play({ frame, rate });
        room.update({ now: performance.now() });
        await vi.advanceTimersByTimeAsync(wait);
      }
      room.network.before = async () => {};
      room.restyle({ ...room.document().styles.main, hidden: false });
      room.play({ rate: 0 });
      fresh.update({}, room.document());
      await vi.advanceTimersByTimeAsync(10_000);
      expect(room.scene.errors).toEqual(new Map());
      expect(room.balls()).toEqual(fresh.balls());
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });

  test('a small budget holds only a few frames', async () => {
    const room = await openScene(movie(40), description, 20_000);
    await room.play({ rate: 20 });
    expect(new Set(await watch(room, 10, 4)).size).toBe(40);
    expect(room.network.reads.length).toBeGreaterThan(70);
  });

  test('scrubbing faster than frames load still shows some on the way, and ends on the last', async () => {
    const room = await openScene(movie(100), description);
    await room.update();
    let frame = 0;
    const shown = await watch(room, 300, 4, () => void room.play({ frame: Math.min(60, ++frame) }));
    expect(new Set(shown).size).toBeGreaterThan(8);
    expect(shown.at(-1)).toBe(60);
  });

  test('a broken frame is reported and passed over', async () => {
    const room = await openScene(movie(20), description);
    const broken = await (await room.store(movie(20), description)).dataset.frame(5);
    room.blobs.delete(broken.positions(0).key);
    await room.play({ frame: 5 });
    expect(room.scene.errors.has('main')).toBe(true);
    await room.play({ frame: 6 });
    expect(room.scene).toMatchObject({ errors: new Map(), layers: [{ frameIndex: 6 }] });
  });
});

describe('identity', () => {
  test('a located ball is in place the moment that each frame shows', async () => {
    const room = await openScene(movie(60), description);
    const ball = { layer: 'main', id: 7 };
    await room.play({ rate: 20 });
    await room.until(() => room.scene.locate(ball) !== undefined);
    const places: unknown[] = [];
    const shown = await watch(room, 80, 2, () => places.push(room.scene.locate(ball)));
    expect(places).toMatchObject(shown.map((frame) => ({ position: [0, frame, 0] })));
  });

  test('selections follow ids as the count changes, and a vanished ball is absent', async () => {
    const frames = [
      ...movie(1),
      frameOf(
        [
          [1, 0, 0],
          [2, 0, 0],
          [3, 0, 0],
        ],
        { id: [4, 9, 5] },
      ),
    ];
    const { scene, select, play, ballsAlongX } = await openScene(frames, description);
    await select([[9], 'isolate']);
    scene.locate({ layer: 'main', id: 7 });
    await play({ frame: 1 });
    expect(ballsAlongX().map(({ shown }) => shown)).toEqual([false, true, false]);
    expect(scene.locate({ layer: 'main', id: 7 })).toBe('absent');
  });

  test('smooth motion goes by id, leaves through the near wall, and leaves vanishing balls still', async () => {
    const frames = [
      {
        ...frameOf(
          [
            [1, 0, 0],
            [5, 5, 5],
            [9.5, 0, 0],
          ],
          { id: [1, 2, 3] },
        ),
        cell,
      },
      {
        ...frameOf(
          [
            [0.5, 0, 0],
            [3, 0, 0],
          ],
          { id: [3, 1] },
        ),
        cell,
      },
    ];
    const { scene, restyle, play, update, until, ballsAlongX } = await openScene(frames, description);
    await restyle({ smooth: true });
    await play({ rate: 1 });
    await update({ now: 250 });
    await until(() => ballsAlongX()[0].position[0] !== 1);
    expect(ballsAlongX().map(({ position }) => position[0])).toEqual([1.5, 5, 9.75]);
    const ball = { layer: 'main', id: 1 };
    await until(() => scene.locate(ball) !== undefined);
    expect(scene.locate(ball)).toMatchObject({ position: [1, 0, 0], world: [1.5, 0, 0] });
  });

  test('a trail runs through the frames before, and breaks where its ball wraps', async () => {
    const frames = [6, 7, 8, 9, 0, 1, 2].map((x) => ({
      ...frameOf(
        [
          [x, 0, 0],
          [5, 5, x],
        ],
        { id: [1, 2] },
      ),
      cell,
    }));
    const { scene, restyle, select, play } = await openScene(frames, description);
    await restyle({ trails: 4 });
    await select([[1], 'highlight']);
    await play({ frame: 5 });
    const { sticks, origin } = scene.drawable.layers[1];
    expect([...sticks[0].ends].filter((_, at) => at % 3 === 0).map((x) => x + origin[0])).toEqual([
      7, 8, 8, 9, 0, 1,
    ]);
  });

  test('live balls leave trails too', async () => {
    const frames = movie(6);
    const { scene, restyle, select, feed } = await openScene(frames.slice(0, 1), description);
    await restyle({ trails: 3 });
    await select([[7], 'highlight']);
    for (const frame of frames) await feed(datasetOfFrame(frame, description));
    const { sticks, origin } = scene.drawable.layers[1];
    expect([...sticks[0].ends].filter((_, at) => at % 3 === 1).map((y) => y + origin[1])).toEqual([
      2, 3, 3, 4, 4, 5,
    ]);
  });
});
