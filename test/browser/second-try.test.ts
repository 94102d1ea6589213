import { expect, it } from 'vitest';
import { defer } from '#shared/async/deferred';
import { finalPicture, findBall, usePages } from '../support/page.ts';
import { remove } from '../support/records.ts';
import { joinRoom } from '../support/server.ts';
import {
  barriersOn,
  button,
  classroom,
  DUMP,
  openTab,
  pickBalls,
  region,
  textsOf,
} from '../support/tools.ts';
import { openTunnel } from '../support/tunnel.ts';

const pages = usePages();

const LONG_QUESTION =
  'Which of these five particles will have left the box by the third frame, if each keeps the speed and the direction that it has now? Tap it, and be ready to say why you chose it over its neighbours.';

it('keeps a phone in step with the presenter, as one person in all its tabs', async () => {
  const { room, editor, phone } = await classroom(pages);
  const colourOn = (page) => () => page.evaluate(() => ballroom.scene.layers[0].style.colour.column);
  const caption = textsOf(phone, '.caption strong');
  for (const column of ['x', 'y']) {
    await openTab(editor, 'Layers');
    await editor.getByLabel('Colour by').selectOption(column);
    await openTab(editor, 'Views');
    await button(editor, 'Save this view').click();
  }
  await button(editor, /View 1$/)
    .first()
    .click();
  await editor.getByText('Only you see this').waitFor();
  await button(editor, 'Present').click();
  await expect.poll(caption).toEqual(['View 1']);
  await expect.poll(colourOn(phone)).toBe('x');

  await phone.keyboard.press('2');
  await expect.poll(caption).toEqual(['View 2']);
  await button(phone, 'Close caption').tap();
  await button(phone, 'Back to Editor').tap();
  await expect.poll(caption).toEqual(['View 1']);
  await expect.poll(colourOn(phone)).toBe('x');

  await phone.setViewportSize({ width: 360, height: 640 });
  await editor.getByLabel('Write a question').fill(LONG_QUESTION);
  await editor.keyboard.press('Enter');
  await region(phone, 'Question').waitFor();
  expect(
    await phone.locator('.question-text').evaluate((text) => text.scrollHeight - text.clientHeight),
  ).toBe(0);
  await finalPicture(phone);
  await pickBalls(phone, 40);
  await phone.getByText('Answered').waitFor();
  for (const id of [10, 20, 30, 40, 50]) {
    const isFree = ({ x, y }) => document.elementFromPoint(x, y).closest('.stage') !== null;
    expect(await phone.evaluate(isFree, await findBall(phone, id))).toBe(true);
  }
  const scannedAgain = await phone.context().newPage();
  await scannedAgain.goto(phone.url());
  await scannedAgain.getByText('Answered').waitFor();
  await pickBalls(scannedAgain, 50);
  await scannedAgain.waitForFunction(
    () =>
      Object.values(ballroom.client.document.answers)[0].ball.id === 50 && !ballroom.client.hasPendingEdits,
  );
  await editor.getByText('1 of 1 following').waitFor();
  await button(editor, 'Reveal').click();
  await expect.poll(textsOf(editor, '.question .votes .clip')).toEqual(['Particle 50']);

  await button(editor, 'End question').click();
  await expect.poll(caption).toEqual(['View 1']);
  await button(editor.locator('.toasts'), 'Undo').click();
  await expect.poll(textsOf(phone, '.question .votes .clip')).toEqual(['Particle 50']);
  expect(Object.keys((await joinRoom(room.links.view)).document.answers)).toHaveLength(1);
});

it('works offline on a fresh page, warns before closing, and gives back a reply that is refused', async () => {
  const { links } = await pages.roomWith({ 'run.dump': DUMP });
  const [tunnel, colleague] = [await openTunnel(pages.server.port), await joinRoom(links.edit)];
  const page = await pages.open(tunnel.reroute(links.edit), { phone: true });
  await button(page, 'Note').tap();
  await page.touchscreen.tap(200, 200);
  await page.getByLabel('Write a note').fill('First');
  await button(page, 'Post').tap();
  const pin = button(page, /^Note by/);
  expect((await pin.boundingBox()).width).toBeGreaterThanOrEqual(44);
  await pin.tap();
  await button(page, 'Edit note').tap();
  await page.getByLabel('Note text').fill('Discarded');
  await page.keyboard.press('Escape');
  await button(page, 'Edit note').tap();
  expect(await page.getByLabel('Note text').inputValue()).toBe('First');
  await page.keyboard.press('Escape');
  await page.getByText('Saved', { exact: true }).waitFor();

  const back = defer();
  Object.assign(tunnel, { held: back.promise }).cut();
  await page.getByText('Offline, and trying').waitFor();
  await page.getByLabel('Write a reply').fill('A long thought');
  await button(page, 'Reply').tap();
  await button(page, 'Close note').tap();
  await colleague.edit([remove('notes', Object.keys(colleague.document.notes)[0])]);
  await button(page, 'Measure').tap();
  await pickBalls(page, 10, 20);
  await page.locator('.measurement').waitFor();
  await button(page, 'Select').tap();
  await pickBalls(page, 30);
  await button(page, 'Hide').tap();
  await finalPicture(page);
  const isWarned = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  expect(await isWarned()).toBe(true);

  back.resolve();
  await page.getByText('Saved', { exact: true }).waitFor();
  expect(await page.getByLabel('Write a note').inputValue()).toBe('A long thought');
  expect(await isWarned()).toBe(false);
  await expect.poll(() => Object.values(colleague.document.selections)).toMatchObject([{ effect: 'hide' }]);
  expect(Object.keys(colleague.document.measurements)).toHaveLength(1);
  expect(await barriersOn(page)).toEqual([]);
});

it('is one person in two tabs that open at once, and undoes from a dropdown', async () => {
  const { links } = await pages.roomWith({ 'run.dump': DUMP });
  const first = await pages.open(`${new URL(links.edit).origin}/health`, { wait: false, panel: true });
  const tabs = [first, await first.context().newPage()];
  await Promise.all(tabs.map((tab) => tab.goto(links.edit)));
  const whoAreThey = () =>
    Promise.all(tabs.map((tab) => tab.evaluate(() => window.ballroom?.author.value).catch(() => undefined)));
  await expect
    .poll(
      async () => new Set((await whoAreThey()).map((author) => (author ? JSON.stringify(author) : {}))).size,
    )
    .toBe(1);

  await first.getByLabel('Colour by').selectOption('x');
  await first.getByLabel('Colour by').press('Control+z');
  await expect.poll(() => first.getByLabel('Colour by').inputValue()).not.toBe('x');
});

it('keeps a part that one editor adds offline, and what another did to the parts meanwhile', async () => {
  const { links } = await pages.roomWith({ 'run.dump': DUMP });
  const tunnel = await openTunnel(pages.server.port);
  const options = { viewport: { width: 1100, height: 700 }, panel: true };
  const [ada, bo] = await Promise.all([
    pages.open(tunnel.reroute(links.edit), options),
    pages.open(links.edit, options),
  ]);
  await button(ada, 'Add a part').click();
  const back = defer();
  await ada.getByLabel('Query for a new part').fill('x > 1');
  await finalPicture(ada);
  Object.assign(tunnel, { held: back.promise }).cut();
  await ada.getByText('Offline, and trying').waitFor();
  await ada.keyboard.press('Enter');
  await button(bo.locator('.part'), /^Hide/).click();
  await bo.getByText('Saved', { exact: true }).waitFor();
  back.resolve();
  for (const page of [ada, bo]) {
    const hidden = () => page.locator('.part').evaluateAll((rows) => rows.map((row) => row.dataset.hidden));
    await expect.poll(hidden).toEqual(['true', 'false']);
  }
});

it('keeps the open settings, and what is typed in them, with their part when another editor deletes an earlier one', async () => {
  const { links, layers } = await pages.roomWith({ 'run.dump': DUMP });
  const colleague = await joinRoom(links.edit);
  const parts = ['First', 'Second', 'Third'].map((name) => ({ name, shape: 'balls' }));
  const setParts = (parts) =>
    colleague.edit([{ type: 'patch', collection: 'styles', id: layers[0], fields: { parts } }]);
  await setParts(parts);
  const page = await pages.open(links.edit, { viewport: { width: 1100, height: 700 }, panel: true });
  await button(page, /^Second/).click();
  await page.getByLabel('Part name').fill('Renamed');
  await setParts(parts.slice(1));
  await button(page, /^First/).waitFor({ state: 'detached' });
  await page.getByLabel('Part name').press('Enter');
  await expect
    .poll(() => colleague.document.styles[layers[0]].parts.map(({ name }) => name))
    .toEqual(['Renamed', 'Third']);
});

it("keeps a small embed's bars off the balls, also when its viewer scrubs alone", async () => {
  const { links } = await pages.roomWith({ 'run.dump': DUMP });
  const page = await pages.open(`${links.view}&embed`, {
    phone: true,
    viewport: { width: 360, height: 480 },
  });
  await page.getByRole('slider', { name: 'Frame' }).fill('1');
  await button(page, 'Rejoin').waitFor();
  const top = await page
    .locator('.hud .card:visible')
    .evaluateAll((cards) =>
      Math.min(...cards.map((card) => card.getBoundingClientRect().top).filter((top) => top > 100)),
    );
  for (const id of [10, 20, 30, 40, 50]) expect((await findBall(page, id)).y).toBeLessThan(top - 60);
});
