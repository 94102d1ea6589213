import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { launchBrowser } from '../support/browser.ts';
import { cameraOf, difference, drag, finalPicture, openPage, readPixels } from '../support/page.ts';
import { button, expectToShareCamera } from '../support/page-data.ts';
import { temporaryDirectory } from '../support/server.ts';
import { ballroom as startBallroom } from '../support/ways.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

function helix(): Uint8Array {
  const atoms = Array.from({ length: 300 }, (_, at) => {
    const element = 'NCCO'[at % 4];
    const place = [6 * Math.cos(at / 4), 6 * Math.sin(at / 4), at / 8].map((value) =>
      value.toFixed(3).padStart(8),
    );
    const residue = String(1 + (at >> 2)).padStart(4);
    return `ATOM  ${String(at + 1).padStart(5)}  ${element}   GLY A${residue}    ${place.join('')}  1.00  0.00           ${element}`;
  });
  return gzipSync(atoms.join('\n'));
}

function terrain(count: number): Uint8Array {
  const random = seededRandom(5);
  const points = new Float32Array(3 * count);
  for (let at = 0; at < points.length; at += 3) {
    const [x, y] = [random() * 100, random() * 60];
    points.set([x, y, 8 * Math.sin(x / 9) * Math.cos(y / 7)], at);
  }
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]);
}

it.each([
  ['helix.pdb.gz', '300 atoms', helix],
  ['million.ply', '1.0M points', () => terrain(1e6)],
])('shares %s from the command line, and comes back whole after kill -9', async (name, count, contents) => {
  const directory = temporaryDirectory();
  const [file, data] = [join(directory, name), join(directory, 'data')];
  writeFileSync(file, contents());
  const server = startBallroom([file, '--data', data, '--port', '0', '--no-open', '--json']);
  const { url, links } = await server.ready();
  const viewport = { width: 720, height: 480 };
  const [ada, bo] = await Promise.all([
    openPage(browser, links.edit, { viewport, name: 'Ada' }),
    openPage(browser, links.view, { viewport, name: 'Bo' }),
  ]);
  await bo.getByText(count).first().waitFor();
  const first = await readPixels(bo);
  expect(first.covered).toBeGreaterThan(0.05);
  await button(bo, 'Follow Ada').click();
  await button(ada, 'Panel').click();
  await ada.getByLabel('Colour by').selectOption('x');
  await ada.getByText('Saved', { exact: true }).waitFor();
  await expect.poll(() => bo.evaluate(() => ballroom.scene.layers[0].style.colour.column)).toBe('x');

  server.child.kill('SIGKILL');
  await server.ended;
  await Promise.all([ada, bo].map((page) => page.getByText('Offline, and trying to reconnect').waitFor()));
  await ada.getByLabel('Colour map').selectOption('Plasma');
  await button(ada, 'Close the panel').click();
  await drag(ada, { x: 400, y: 300 }, { x: 470, y: 320 });
  await finalPicture(ada);
  const camera = await cameraOf(ada);

  await startBallroom(['serve', '--data', data, '--port', new URL(url).port, '--json']).ready();
  await ada.getByText('Saved', { exact: true }).waitFor();
  await bo.getByText('Following Ada').waitFor();
  await expectToShareCamera(bo, ada);
  expect(await cameraOf(ada)).toEqual(camera);
  await expect
    .poll(() => bo.evaluate(() => ballroom.scene.layers[0].style.colour))
    .toEqual({ by: 'value', column: 'x', map: 'plasma' });
  await finalPicture(bo);
  const followed = await readPixels(bo);
  expect(difference(followed, first)).toBeGreaterThan(0.05);
  expect(difference(followed, await readPixels(ada))).toBeLessThan(0.01);
});
