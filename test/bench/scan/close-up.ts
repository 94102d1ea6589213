import type { Page } from 'playwright-core';
import { launchBrowser } from '../../support/browser.ts';
import { median } from '../suite.ts';
import { groundAt, ORIGIN, SPACING } from './survey.ts';

/** Metres from the eye to the ground, at which each point is some pixels wide. */
const DISTANCE = 120;
/** Shares of the survey's side. */
const PLACES = [0.21, 0.47, 0.78];

/** Waits in the page, since a locator looks only every 500 ms. */
function finalPicture(page: Page): Promise<void> {
  return page.evaluate(`new Promise(function wait(resolve) {
    document.querySelector('[data-picture=final]') ? resolve() : setTimeout(wait, 10, resolve);
  })`);
}

/** The share of the points within 20 m of a place that the page has loaded. */
function loadedShare(page: Page, [x, y]: number[]): Promise<number> {
  return page.evaluate(`{
    const [{ balls, origin }] = ballroom.scene.drawable.layers;
    let count = 0;
    for (const { positions } of balls)
      for (let at = 0; at < positions.length; at += 3)
        count += Math.abs(positions[at] + origin[0] - ${x}) < 20 && Math.abs(positions[at + 1] + origin[1] - ${y}) < 20;
    count / (40 / ${SPACING}) ** 2;
  }`);
}

/** The bytes up to a new viewer's first picture, and the seconds from a jump of the camera to the whole close-up. */
export async function viewScan(
  link: string,
  count: number,
): Promise<{ firstBytes: number; closeUpSeconds: number }> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: 'reduce' });
    await page.addInitScript(`new Promise(function wait(resolve) {
      window.ballroom?.pictured.peek() ? resolve() : setTimeout(wait, 5, resolve);
    }).then(() => {
      const blobs = performance.getEntriesByType('resource').filter(({ name }) => name.includes('/blobs/'));
      window.firstBytes = blobs.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
    })`);
    await page.goto(link);
    await finalPicture(page);
    const seconds: number[] = [];
    for (const share of PLACES) {
      const along = share * Math.sqrt(count) * SPACING;
      const position = [ORIGIN[0] + along, ORIGIN[1] + along, groundAt(along, along)];
      const start = performance.now();
      await page.evaluate(
        `ballroom.viewpoint.adjust(${JSON.stringify({ position, focalLength: DISTANCE })})`,
      );
      await finalPicture(page);
      seconds.push((performance.now() - start) / 1000);
      const loaded = await loadedShare(page, position);
      if (loaded < 0.97) throw new Error(`The close-up has only ${loaded} of its points.`);
    }
    return { firstBytes: await page.evaluate('firstBytes'), closeUpSeconds: median(seconds) };
  } finally {
    await browser.close();
  }
}
