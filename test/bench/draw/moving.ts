import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { launchBrowser } from '../../support/browser.ts';
import { compare, median, type Row, type Suite, worst } from '../suite.ts';
import { checkSamePicture, coverageOf, type Timing } from './contender.ts';
import type * as CpuPage from './cpu-page.ts';
import { openBenchPage } from './harness.ts';
import { openRoom, roomOf, startRoomServer } from './rooms.ts';
import { SCENE_NAMES, VIEWPORT } from './scenes.ts';

const COUNT = 1e7;
const START = { x: 340, y: 300 };
/** Each move turns the scene by about 2°. */
const PIXELS_PER_MOVE = 7;
const MOVES_EACH_WAY = 100;

/** The picture that the next change of camera gives, at the size of the viewport. */
function nextPicture(page: Page): Promise<Uint32Array> {
  return page.evaluate(
    ({ width, height }) =>
      new Promise((resolve) => {
        const stop = ballroom.renderer.onPicture(() => {
          stop();
          const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
          context.drawImage(document.querySelector('.stage canvas'), 0, 0, width, height);
          resolve(new Uint32Array(context.getImageData(0, 0, width, height).data.buffer));
        });
      }),
    VIEWPORT,
  );
}

/** Drags out and back with the mouse, from rest. Gives the mean time between pictures, stalls included. */
export async function timeDrag(page: Page, label: string): Promise<Timing> {
  await page.locator('[data-picture=final]').waitFor({ timeout: 300_000 });
  await page.mouse.move(START.x, START.y);
  await page.mouse.down();
  const start = await page.evaluate(() => performance.now());
  for (let move = 1; move < 2 * MOVES_EACH_WAY; move++) {
    const out = MOVES_EACH_WAY - Math.abs(MOVES_EACH_WAY - move);
    await page.mouse.move(START.x + PIXELS_PER_MOVE * out, START.y);
  }
  const shown = await page.evaluate((start) => pictures.filter(({ time }) => time > start), start);
  const [pixels] = await Promise.all([nextPicture(page), page.mouse.move(START.x, START.y)]);
  await page.mouse.up();

  const moved = shown.filter(({ camera }, index) => camera.pan !== shown[index - 1]?.camera.pan);
  const [drawn, width] = ['drawn', 'width'].map((field) => median(moved.map((picture) => picture[field])));
  console.error(`${label}: ${moved.length} pictures, typically of ${drawn} balls and ${width} pixels wide`);
  return {
    milliseconds: (moved.at(-1).time - start) / moved.length,
    coverage: coverageOf(pixels, pixels[0]),
  };
}

export const movingRows: Suite = async function* (wanted) {
  if (!wanted('moving')) return;
  const server = await startRoomServer();
  const rows: Row[] = [];
  try {
    for (const name of SCENE_NAMES) {
      const label = `moving, ${name}`;
      const address = await roomOf(server, name, COUNT);
      const browser = await launchBrowser();
      const ours = await timeDrag(await openRoom(await browser.newPage(), address), label).finally(() =>
        browser.close(),
      );
      const page = await openBenchPage<typeof CpuPage>(join(import.meta.dirname, 'cpu-page.ts'));
      const peer = await page.call('timeThreePoints', name, COUNT).finally(page.close);
      checkSamePicture(label, ours, peer);
      console.error(
        `${label}: ${ours.milliseconds.toFixed(1)} ms against ${peer.milliseconds.toFixed(1)} ms`,
      );
      rows.push(compare('moving', ours.milliseconds, peer.milliseconds, 'three.js Points', 'ms'));
    }
  } finally {
    await server.close();
  }
  yield worst(rows);
};
