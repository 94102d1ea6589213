import { expect, it } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { finalPicture, usePages } from '../support/page.ts';
import { button, huesOfThree, SMALL, THREE_BALLS } from '../support/page-data.ts';
import { startStrippingProxy } from '../support/stripping-proxy.ts';

const pages = usePages();

it("runs the home page and a room under a proxy's sub-path, and never leaves it", async () => {
  await pages.roomWith(THREE_BALLS);
  const base = await startStrippingProxy(pages.server.port);
  const page = await pages.open('about:blank', { ...SMALL, wait: false, storageState: undefined });
  const asked: string[] = [];
  page.context().on('request', (request) => asked.push(request.url()));
  await page.goto(`${base}#key=${pages.server.link.secret}`);
  await page.waitForFunction(() => document.querySelector('.tile-picture img')?.naturalWidth > 0);
  await page.getByRole('link', { name: 'three.csv' }).click();
  await finalPicture(page);
  expect(await huesOfThree(page)).toEqual(['red', 'green', 'blue']);

  await button(page, 'Share').click();
  const link = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
  expect([parseLink(link).base, page.url()]).toEqual([base, link]);
  await button(page, 'Close').click();
  await button(page, 'Menu').click();
  await page.getByRole('link', { name: 'All rooms' }).click();
  await page.getByRole('heading', { name: 'Rooms' }).waitFor();
  expect(asked.filter((url) => url.startsWith('http') && !url.startsWith(base))).toEqual([]);
});
