import { readFile } from 'node:fs/promises';
import type { Locator, Page } from 'playwright-core';
import { finalPicture, findBall, seriousViolations, type usePages } from './page.ts';
import { button } from './page-data.ts';

/** Text that would do harm as markup or in a spreadsheet. */
export const HOSTILE = '=1+1 <img src=x onerror=alert(1)>';

/**
 * Twelve frames of five particles, whose rows swap places from frame to frame. At first 10, 20 and 30 make
 * a 3-4-5 triangle and 40 stands above 30. Then 20 moves one unit a frame, and 50 is gone from frame 2.
 */
export const DUMP = Array.from({ length: 12 }, (_, frame) => {
  const rows = ['10 1 0 0 0', `20 1 ${3 + frame} 0 0`, '30 2 0 4 0', '40 2 0 4 4', '50 3 4 0 5'];
  const present = rows.slice(0, frame < 2 ? 5 : 4).map((row) => `${row} 0.45`);
  return [
    `ITEM: TIMESTEP\n${frame * 100}\nITEM: NUMBER OF ATOMS\n${present.length}`,
    'ITEM: BOX BOUNDS ff ff ff\n-1 5\n-1 5\n-1 6\nITEM: ATOMS id type x y z radius',
    ...(frame % 2 ? present.reverse() : present),
  ].join('\n');
})
  .join('\n')
  .concat('\n');

export { button };

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** The texts of whatever matches, for `expect.poll`. */
export const textsOf = (page: Page, selector: string) => () => page.locator(selector).allTextContents();

/** With a finger on a phone, else with the mouse. */
export async function pickBalls(page: Page, ...ids: (number | string)[]): Promise<void> {
  await finalPicture(page);
  const fingers = await page.evaluate(() => navigator.maxTouchPoints > 0);
  for (const id of ids) {
    const { x, y } = await findBall(page, id);
    await (fingers ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  }
}

export async function openTab(page: Page, name: string): Promise<void> {
  if (!(await page.getByRole('tablist').isVisible())) await button(page, 'Panel').click();
  await page.getByRole('tab', { name }).click();
}

/** The lines of the file that a button saves. */
export async function savedLines(page: Page, name: string): Promise<string[]> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).first().click()]);
  return (await readFile(await download.path(), 'utf8')).trim().split('\r\n');
}

/** Where the middle of an element is. */
export async function middleOf(locator: Locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** The tools' controls that are smaller than a finger needs. */
function smallTargets(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    [
      ...document.querySelectorAll(
        ':is(.tool-dock, .floating, .panel-body) :is(button, select, textarea, label, .slider)',
      ),
    ]
      .filter(
        (control) => control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44,
      )
      .map((control) => control.outerHTML),
  );
}

/** A new room with an editor at a desk and a student on a phone, both on a classroom's plain-http address. */
export async function classroom(
  pages: ReturnType<typeof usePages>,
  files = { 'run.dump': DUMP },
  role = 'view',
) {
  const room = await pages.roomWith(files);
  const [editor, phone] = await Promise.all([
    pages.open(room.links.edit, { name: 'Editor', colour: '#e000e0', lan: true, colorScheme: 'dark' }),
    pages.open(room.links[role], { name: 'Student', colour: '#007a7a', lan: true, phone: true }),
  ]);
  return { room, editor, phone };
}

/** Serious accessibility violations, and controls too small for a finger. */
export async function barriersOn(phone: Page): Promise<string[]> {
  return [...(await seriousViolations(phone)), ...(await smallTargets(phone))];
}

export const searchBox = (page) => page.getByRole('combobox', { name: 'Search', exact: true });
