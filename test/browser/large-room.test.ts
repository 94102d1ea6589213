import { expect, onTestFinished, test } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { seededRandom } from '#shared/data/random';
import { joinRoom } from '../../server/sdk.ts';
import { finalPicture, readPixels, usePages } from '../support/page.ts';

const COUNT = 500_000;
const pages = usePages();

test('the first picture of a large room needs only its first chunk, and shows the whole', async () => {
  const { links } = await pages.server.createRoom('Large');
  const room = await joinRoom(links.edit);
  onTestFinished(() => room.close());
  const random = seededRandom(1);
  const positions = new Float64Array(3 * COUNT).map((_, at) => (at % 3 === 2 ? 5 : 1000) * random());
  await room.layer('scan').set({ positions, kind: 'scan' });
  const [{ manifest }] = Object.values(room.document.layers);
  const frame = await (await openDataset(manifest, room.client.readBlob)).frame(0);
  const laterChunks = frame.chunks.slice(1).map((_, index) => frame.positions(index + 1).key);

  const page = await pages.open(`${pages.server.url}health`, {
    wait: false,
    viewport: { width: 640, height: 480 },
  });
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const askedAfterPicture: boolean[] = [];
  await page.route(new RegExp(laterChunks.join('|')), async (route) => {
    askedAfterPicture.push(await page.evaluate(() => ballroom.pictured.value));
    await released;
    await route.continue();
  });
  await page.goto(links.view);
  await page.waitForFunction(() => window.ballroom?.pictured.value);
  const sample = await readPixels(page);
  const { bytes, loaded } = await page.evaluate(() => {
    ballroom.renderer.onPicture((picture) => Object.assign(window, { lastPicture: picture }));
    const sizes = performance.getEntriesByType('resource').map((entry) => entry.transferSize);
    return { bytes: sizes.reduce((sum, size) => sum + size), loaded: ballroom.scene.progress.loaded };
  });
  expect(loaded).toBe(frame.chunks[0].count);
  expect(bytes).toBeLessThan(1e6);
  await page.getByText(/^[\d,]+k? of 500k$/).waitFor();

  release();
  await finalPicture(page);
  expect(await page.evaluate(() => lastPicture)).toMatchObject({ drawn: COUNT, final: true });
  expect(askedAfterPicture).toEqual(laterChunks.map(() => true));
  const whole = await readPixels(page);
  expect(whole.covered).toBeGreaterThan(0.1);
  expect(sample.covered / whole.covered).toBeCloseTo(1, 1);
});

test("says how many balls show when a phone's memory holds only a sample", async () => {
  const { links } = await pages.server.createRoom('Heavy');
  const room = await joinRoom(links.edit);
  onTestFinished(() => room.close());
  const random = seededRandom(2);
  const count = 700_000;
  const positions = new Float32Array(3 * count).map(() => 1000 * random());
  const frame = { positions, bonds: [0, 1] };
  await room.layer('run').set([frame, frame]);
  // A trajectory with this style takes eight times the memory of a plain still.
  await room.layer('run').style({ bonds: true, smooth: true });

  const page = await pages.open(links.view, { phone: true });
  const { loaded, wanted, total } = await page.evaluate(() => ballroom.scene.progress);
  expect([loaded, total]).toEqual([wanted, count]);
  expect(loaded).toBeLessThan(count);
  expect(await page.getByTitle(/device allow$/).textContent()).toBe(`${Math.round(loaded / 1000)}k of 700k`);
});
