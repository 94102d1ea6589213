import { expect, it } from 'vitest';
import { npy } from '../support/binary-writers.ts';
import { finalPicture, usePages } from '../support/page.ts';
import { savedLines, searchBox, textsOf } from '../support/tools.ts';

const pages = usePages();
/** Its square is more than a device with little memory holds. */
const SIDE = 2300;

it('shows every point of a scan close up, and finds and saves them all, on a device that cannot hold it', async () => {
  const values = new Float32Array(3 * SIDE * SIDE);
  for (let row = 0; row < SIDE * SIDE; row++) values.set([row % SIDE, Math.floor(row / SIDE)], 3 * row);
  const { links } = await pages.roomWith({
    'ground.npy': npy("'<f4'", [SIDE * SIDE, 3], Buffer.from(values.buffer)),
  });
  const page = await pages.open(links.edit, { wait: false, viewport: { width: 900, height: 600 } });
  await page.addInitScript(() => Object.defineProperty(navigator, 'deviceMemory', { value: 2 }));
  await page.reload();
  await finalPicture(page);
  await page.evaluate(() => ballroom.viewpoint.adjust({ position: [1500, 1700, 0], focalLength: 60 }));
  await finalPicture(page);
  const { loaded, total } = await page.evaluate(() => ballroom.scene.progress);
  expect([total, loaded < 1e6]).toEqual([SIDE * SIDE, true]);
  const picked = await page.evaluate(async () => {
    const { ball } = await ballroom.scene.describe(await ballroom.renderer.pick(450, 300, 6));
    return ball;
  });
  expect(picked.id).toBe(picked.near[1] * SIDE + picked.near[0]);
  expect(Math.hypot(picked.near[0] - 1500, picked.near[1] - 1700)).toBeLessThan(3);

  await page.keyboard.press('/');
  await searchBox(page).fill('x == 7 and y < 2000');
  await expect.poll(textsOf(page, '.query-answer')).toEqual([expect.stringMatching(/^2,000 of /)]);
  await page.keyboard.press('Enter');
  const selections = () => page.evaluate(() => Object.values(ballroom.document.value.selections));
  await expect.poll(selections).toMatchObject([{ query: 'x == 7 and y < 2000', count: 2000 }]);
  const lines = (await savedLines(page, 'Save selection as CSV')).flatMap((text) => text.split('\n'));
  expect(lines.slice(1, 3)).toEqual(['7,7,0,0', '2307,7,1,0']);
  expect(lines).toHaveLength(2001);
});
