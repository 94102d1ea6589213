import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { LAN_HOST, launchBrowser } from '../browser.ts';
import { finalPicture, openPage, type PageOptions } from '../page.ts';
import { temporaryDirectory } from '../server.ts';
import { button, openTab, searchBox } from '../tools.ts';
import { ballroom as run } from '../ways.ts';

/** Called after each step of a job with the pages that are open, for someone who wants screenshots or times. */
export type Watcher = (step: string, ...pages: Page[]) => Promise<void>;

export type Desk = Awaited<ReturnType<typeof createDesk>>;

/** What someone has who sits down to a job: a folder, the command and a browser, until the test ends. */
export async function createDesk(step: Watcher = async () => {}, pageOptions: PageOptions = {}) {
  const directory = temporaryDirectory();
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  return {
    directory,
    step,
    browse: (link: string, options?: PageOptions) => openPage(browser, link, { ...pageOptions, ...options }),
    async save(name: string, contents: Parameters<typeof writeFile>[1]): Promise<string> {
      await writeFile(join(directory, name), contents);
      return join(directory, name);
    },
    /** Runs `ballroom FILE`, and resolves when it has printed its links. */
    async open(file: string, port = 0) {
      const where = ['--data', join(directory, 'data'), '--port', String(port)];
      const server = run([file, ...where, '--allow-origin', `http://${LAN_HOST}`, '--no-open', '--json']);
      const { url, links } = await server.ready();
      return { ...server, links, port: Number(new URL(url).port) };
    },
  };
}

/** Selects by a query, and gives how many balls were found. */
export async function search(page: Page, query: string): Promise<number> {
  await openTab(page, 'Select');
  await searchBox(page).fill(query);
  const count = Number.parseInt(
    (
      await page
        .locator('.query-answer')
        .getByText(/^[\d,]+ of /)
        .textContent()
    ).replaceAll(',', ''),
    10,
  );
  await page.keyboard.press('Enter');
  await page
    .getByRole('heading', { name: new RegExp(`^${count.toLocaleString('en')} \\w+ selected`) })
    .waitFor();
  return count;
}

export async function saveView(page: Page, name: string, caption: string): Promise<void> {
  await finalPicture(page);
  await openTab(page, 'Views');
  await button(page, 'Save this view').click();
  await page.getByLabel('View name').fill(name);
  await page.getByLabel('View caption').fill(caption);
  await page.getByLabel('View caption').blur();
}

/** A layer, or the first, as a page shows it now, for `expect.poll`. */
export const shownOf = (page: Page, layer?: string) => () =>
  page.evaluate((layer) => {
    const { style, frameIndex, frame, dataset } =
      ballroom.scene.layers.find(({ id }) => id === (layer ?? id)) ?? {};
    return { ...style, frameIndex, count: frame?.count, frameCount: dataset?.frameCount };
  }, layer);
