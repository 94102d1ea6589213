import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, it, onTestFinished } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { readRoomInfo, replaceLink } from '#shared/sync/api';
import { cameraOf, drag, finalPicture, usePages } from '../support/page.ts';
import { button, enter, huesOfThree, SMALL, THREE_BALLS } from '../support/page-data.ts';
import { temporaryDirectory } from '../support/server.ts';

const pages = usePages();

const shownLink = (page) => page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
const roleOf = (page) => page.evaluate(() => ballroom.client.self.role);

async function downloaded(page, name: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

it('keeps the view link in the address bar, and offers each role only what it holds', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const page = await pages.open(links.edit, { phone: true, lan: true });
  await expect.poll(() => parseLink(page.url()).secret).toBe(parseLink(links.view).secret);
  await page.reload();
  await finalPicture(page);
  expect(await roleOf(page)).toBe('edit');

  await button(page, 'Share').tap();
  expect(await shownLink(page)).toBe(page.url());
  await button(page, 'Edit').tap();
  expect(parseLink(await shownLink(page)).secret).toBe(parseLink(links.edit).secret);
  expect(await button(page, /^(Owner|Replace…|Delete the room…)$/).count()).toBe(0);

  // A plain-http page has no clipboard API, so the copy is checked by pasting it.
  await button(page, 'Copy link').tap();
  const link = await shownLink(page);
  await button(page, 'Close').tap();
  await button(page, /^You, /).tap();
  const field = page.getByRole('textbox', { name: 'Your name' });
  await field.clear();
  await field.evaluate((input) => input.removeAttribute('maxlength'));
  await field.press('Control+v');
  expect(await field.inputValue()).toBe(link);
});

it('opens a link on an exact view, also as an embed that takes no stored secret', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const ada = await pages.open(links.owner, SMALL);
  await drag(ada, { x: 400, y: 300 }, { x: 470, y: 350 });
  await finalPicture(ada);
  const camera = await cameraOf(ada);
  await button(ada, 'Share').click();
  await ada.getByLabel('Open on this view').check();
  const link = await shownLink(ada);

  const bo = await pages.open(link, SMALL);
  expect(await cameraOf(bo)).toMatchObject({ position: camera.position, pan: expect.closeTo(camera.pan, 6) });
  expect(bo.url()).toBe(links.view);

  const embed = await ada.context().newPage();
  await embed.goto(`${link}&embed`);
  await finalPicture(embed);
  expect(await roleOf(embed)).toBe('view');
  expect(await huesOfThree(embed)).toEqual(['red', 'green', 'blue']);
  expect(await button(embed, /^(Share|Menu|Panel)$/).count()).toBe(0);
  expect(await embed.getByRole('link', { name: 'Open in Ballroom' }).getAttribute('href')).toBe(links.view);
});

it('lets the owner rename the room, replace its links and delete it', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const [ada, bo] = await Promise.all([pages.open(links.owner, SMALL), pages.open(links.view, SMALL)]);
  await button(ada, 'Share').click();
  await enter(ada, 'Room name', 'Fruit');
  await bo.getByRole('heading', { name: 'Fruit' }).waitFor();

  await button(ada, 'Replace…').click();
  await button(ada, 'Replace the link').click();
  await bo.getByText('This link has been replaced').waitFor();
  await expect.poll(() => shownLink(ada)).not.toBe(links.view);
  const fresh = await shownLink(ada);
  expect(ada.url()).toBe(fresh);
  await bo.goto(fresh);
  await bo.getByRole('heading', { name: 'Fruit' }).waitFor();

  await button(ada, 'Owner').click();
  await button(ada, 'Replace…').click();
  await ada.getByLabel('Also replace the edit, comment, view and picture links').uncheck();
  await Promise.all([ada.waitForEvent('load'), button(ada, 'Replace the link').click()]);
  await button(ada, 'Share').click();
  await button(ada, 'Delete the room…').click();
  await button(ada, 'Delete the room').click();
  await bo.getByText('This room is gone').waitFor();
  await ada.getByText('It has been deleted').waitFor();
});

it('shuts out the holder of a replaced edit link for good, and gives those who stay the new links', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const [ada, bo] = await Promise.all([pages.open(links.owner, SMALL), pages.open(links.edit, SMALL)]);
  await replaceLink(parseLink(links.owner), 'view');
  const { view } = (await readRoomInfo(parseLink(links.owner))).secrets;
  await expect.poll(() => [ada, bo].map((page) => parseLink(page.url()).secret)).toEqual([view, view]);

  await button(bo, 'Present').click();
  await ada.waitForFunction(() => ballroom.client.leader);
  await button(ada, 'Share').click();
  await button(ada, 'Edit').click();
  await button(ada, 'Replace…').click();
  await button(ada, 'Replace the link').click();
  await ada.waitForFunction(() => !ballroom.client.document.settings.presenter);
  await bo.reload();
  await bo.getByText('This link does not open the room').waitFor();

  const { bytes } = await downloaded(ada, 'Save owner link');
  const file = join(temporaryDirectory(), 'saved.html');
  writeFileSync(file, bytes);
  const saved = await pages.browser.newPage(SMALL);
  onTestFinished(() => saved.close());
  await saved.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
  await finalPicture(saved);
  expect(await roleOf(saved)).toBe('owner');
});

it('saves pictures and exports the room', async () => {
  const page = await pages.open((await pages.roomWith(THREE_BALLS)).links.edit, { ...SMALL, lan: true });
  const openDialog = async () => {
    await button(page, 'Menu').click();
    await button(page, 'Save a picture…').click();
  };
  await openDialog();
  await enter(page, 'Width', 99999);
  await button(page, 'Save').click();
  expect(await page.getByRole('alert').textContent()).toContain('cannot be 99999');
  await enter(page, 'Width', 400);
  await enter(page, 'Height', 300);
  await page.getByLabel('Transparent background').check();
  const preview = page.locator('[aria-busy=false] > img[alt=Preview]');
  await expect.poll(() => preview.evaluate((image) => image.naturalWidth / image.naturalHeight)).toBe(4 / 3);
  const { width, height, data } = PNG.sync.read((await downloaded(page, 'Save')).bytes);
  expect([width, height, data[3]]).toEqual([400, 300, 0]);
  expect(data.filter((alpha, at) => at % 4 === 3 && alpha === 255).length).toBeGreaterThan(2000);

  await openDialog();
  await button(page, 'SVG').click();
  const svg = await downloaded(page, 'Save');
  expect(svg.name).toBe('three.csv.svg');
  expect(String(svg.bytes)).toContain('<circle');

  await button(page, 'Share').click();
  const archive = await downloaded(page, 'Export the room');
  const { links } = await pages.roomWith({ [archive.name]: archive.bytes });
  expect(await huesOfThree(await pages.open(links.view, SMALL))).toEqual(['red', 'green', 'blue']);
});
