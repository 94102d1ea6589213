import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, it } from 'vitest';
import { roomWith } from '../support/page.ts';
import { THREE_BALLS } from '../support/page-data.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { openWebKit } from '../support/webkit.ts';

const FINAL_PICTURE = 'main:has(.hud) > [data-picture=final]';

/** Which of red, green and blue stand out in more pixels than the page's buttons cover. */
function huesIn(screenshot: Buffer): boolean[] {
  const { data } = PNG.sync.read(screenshot);
  const counts = [0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    for (const hue of [0, 1, 2]) {
      if (data[at + hue] > 80 + Math.max(data[at + ((hue + 1) % 3)], data[at + ((hue + 2) % 3)]))
        counts[hue]++;
    }
  }
  return counts.map((count) => count > 5000);
}

it.each(['cpu', 'webgl'])(
  'draws, turns, presents and follows an edit with the %s renderer',
  async (renderer) => {
    const { links, layers } = await roomWith(await serverForTest(), THREE_BALLS);
    const [page, colleague] = await Promise.all([openWebKit(), joinRoom(links.edit)]);
    await page.goto(links.edit.replace('?', `?renderer=${renderer}&`));
    await page.find(FINAL_PICTURE);
    await page.find(`canvas[data-renderer=${renderer}]`);
    expect(huesIn(await page.screenshot())).toEqual([true, true, true]);

    const pan = () => page.evaluate(() => ballroom.camera.value.pan);
    const before = await pan();
    await page.mouse(
      { type: 'pointerMove', x: 200, y: 300 },
      { type: 'pointerDown', button: 0 },
      { type: 'pointerMove', x: 220, y: 300 },
      { type: 'pointerMove', x: 260, y: 300 },
      { type: 'pointerUp', button: 0 },
    );
    await expect.poll(pan).not.toBe(before);

    const fields = { colour: { by: 'fixed', colour: '#00ff00' } };
    await colleague.edit([{ type: 'patch', collection: 'styles', id: layers[0], fields }]);
    await expect.poll(async () => huesIn(await page.screenshot())).toEqual([false, true, false]);

    await page.press('Present');
    await until(colleague, () => colleague.document.settings.presenter);
  },
);

it('opens an HTML file from a disk, with its worker and its panel', async () => {
  const { links } = await roomWith(await serverForTest(), THREE_BALLS);
  const [page, viewer] = await Promise.all([openWebKit(), joinRoom(links.view)]);
  const path = join(temporaryDirectory(), 'room.html');
  writeFileSync(path, await (await viewer.request('export.html')).text());
  await page.goto(`${pathToFileURL(path)}#renderer=cpu`);
  await page.find(FINAL_PICTURE);
  expect(huesIn(await page.screenshot())).toEqual([true, true, true]);
  await page.evaluate(() => document.querySelector('[aria-label=Panel]').click());
  await page.find('[role=tabpanel]');
});
