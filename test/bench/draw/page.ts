import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { builtPath } from '../../../server/dist.ts';
import { launchBrowser } from '../../support/browser.ts';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { bundle } from './harness.ts';
import { openRoom, roomOf, startRoomServer } from './rooms.ts';

/** On a busy machine the page tires of waiting and loads its controls, which the picture does not need. */
const NO_LONG_TIMERS = `
  const { setTimeout: start } = window;
  window.setTimeout = (task, delay) => (delay >= 1000 ? 0 : start(task, delay));`;

/** The paths of the scripts, the worker's included, that had arrived when the first balls were shown. */
async function scriptsOfFirstPicture(page: Page): Promise<string[]> {
  await page.waitForFunction(() => pictures.length > 0);
  return page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name, responseEnd }) => name.endsWith('.js') && responseEnd < pictures[0].time)
      .map(({ name }) => new URL(name).pathname),
  );
}

function gzippedKilobytes(scripts: (string | Buffer)[]): number {
  return scripts.reduce((sum, script) => sum + gzipSync(script).length / 1000, 0);
}

export const pageRows: Suite = async function* (wanted) {
  if (!wanted('page')) return;
  const peer = gzippedKilobytes([await bundle(join(import.meta.dirname, 'peers/three-alone.ts'))]);
  const [server, browser] = await Promise.all([startRoomServer(), launchBrowser()]);
  const rows: Row[] = [];
  try {
    const address = await roomOf(server, 'dense', 1e4);
    for (const renderer of ['cpu', 'webgl']) {
      const page = await browser.newPage();
      await page.addInitScript(NO_LONG_TIMERS);
      await openRoom(page, `${address}&renderer=${renderer}`);
      const paths = new Set(await scriptsOfFirstPicture(page));
      const ours = gzippedKilobytes([...paths].map((path) => readFileSync(builtPath(`page${path}`))));
      console.error(`page, ${renderer}: ${ours.toFixed(1)} kB in ${[...paths].join(', ')}`);
      rows.push(compare('page', ours, peer, 'three.js alone', 'kB'));
    }
  } finally {
    await browser.close();
    await server.close();
  }
  yield worst(rows);
};
