import { expect, it } from 'vitest';
import { seriousViolations, usePages } from '../support/page.ts';
import { button, enter, SMALL, THREE_BALLS, unfold } from '../support/page-data.ts';
import { joinRoom } from '../support/server.ts';

const pages = usePages();

const MARKUP = '<img src=x onerror=alert(1)>';
const TABLE = `<b>a</b>,<i>b</i>,<u>c</u>,${MARKUP}\n${[1, 2, 3, 4].map((row) => `${row},${row % 3},${row * row},<s>${row % 2}</s>`).join('\n')}`;

it("shows people's text as text", async () => {
  const { links } = await pages.roomWith({ [`${MARKUP}.csv`]: TABLE });
  await joinRoom(links.view, { name: MARKUP });
  const page = await pages.open(links.owner, { viewport: { width: 1100, height: 600 }, panel: true });
  await button(page, `Follow ${MARKUP}`).click();
  await page.getByText(`Following ${MARKUP}`).waitFor();
  await page.getByRole('heading', { name: `${MARKUP}.csv` }).waitFor();
  await button(page.getByRole('region', { name: `Legend of ${MARKUP}` }), /^<s>1<\/s>/).waitFor();
  expect(await page.locator('.axis-label.axis').allTextContents()).toContain('<b>a</b>');
  await button(page, /^You, /).click();
  await enter(page, 'Your name', '<b>me</b>');
  await button(page, 'You, <b>me</b>: change your name').waitFor({ state: 'attached' });
  expect(await page.locator('body :is(img, b, i, u, s, script)').count()).toBe(0);
});

it.each([
  ['a light desktop', { viewport: { width: 1100, height: 700 }, colorScheme: 'light' }],
  ['a dark phone', { phone: true, colorScheme: 'dark' }],
])('has no serious accessibility violation on %s', async (_, options) => {
  const { links } = await pages.roomWith(THREE_BALLS);
  await joinRoom(links.view, { name: 'Bo' });
  const page = await pages.open(links.owner, options);
  const check = async () => expect(await seriousViolations(page)).toEqual([]);
  await button(page, 'Follow Bo').click();
  await button(page, 'Panel').click();
  await page.getByLabel('Colour by').selectOption('kind');
  await page.getByLabel('Add a filter').selectOption('mass');
  await unfold(page, 'Cut');
  await button(page, 'Box').click();
  await check();
  await page.getByRole('tab', { name: 'Layers' }).press('ArrowLeft');
  await page.getByLabel('Orthographic').waitFor();
  await check();
  for (const open of [
    () => button(page, 'Share').click(),
    () => page.keyboard.press('?'),
    () => button(page, /^You, /).click(),
  ]) {
    await open();
    await page.getByRole('dialog').waitFor();
    await check();
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  await page.goto(pages.server.homeLink);
  await button(page, 'Choose a file').waitFor();
  await check();
});

it('says what is wrong with a link, and what to do', async () => {
  const { links } = await pages.server.createRoom();
  const page = await pages.open(links.view.split('#')[0], { ...SMALL, wait: false });
  await page.getByText('This link does not open the room').waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.goto(links.view);
  await page.getByText('Nothing here yet').waitFor();
});
