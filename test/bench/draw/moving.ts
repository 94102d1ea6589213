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
const LEAST_PICTURES_A_SECOND = 25;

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

/**
 * Drags out and back with the mouse, from rest. Gives the mean time between pictures, stalls included, and
 * the balls drawn a second in those that have a pixel for each CSS pixel. None count if the pictures come too slowly.
 */
async function timeDrag(page: Page, label: string): Promise<Timing & { ballsASecond: number }> {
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
  const seconds = (moved.at(-1).time - start) / 1000;
  const rate = moved.length / seconds;
  const sharp = moved.filter((picture) => picture.width >= VIEWPORT.width);
  const balls = sharp.reduce((sum, picture) => sum + picture.drawn, 0);
  console.error(
    `${label}: ${rate.toFixed(1)} pictures a second, typically of ${drawn} balls and ${width} pixels wide; ${sharp.length} of ${moved.length} count`,
  );
  return {
    milliseconds: 1000 / rate,
    ballsASecond: rate >= LEAST_PICTURES_A_SECOND ? balls / seconds : 0,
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
      const [millions, peerMillions] = [ours.ballsASecond / 1e6, COUNT / peer.milliseconds / 1000];
      console.error(`${label}: ${millions.toFixed(1)}M balls a second against ${peerMillions.toFixed(1)}M`);
      rows.push({
        ...compare('moving', millions, peerMillions, 'three.js Points', 'M/s'),
        ratio: millions / peerMillions,
      });
    }
  } finally {
    await server.close();
  }
  yield worst(rows);
};
