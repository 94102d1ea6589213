import { expect, it, onTestFinished } from 'vitest';
import { joinRoom } from '../../server/sdk.ts';
import { finalPicture, usePages } from '../support/page.ts';
import { button, classroom, openTab, pickBalls, region, savedLines, textsOf } from '../support/tools.ts';

const pages = usePages();

it('keeps unsent text, edits a note at a place, and undoes its deletion with its replies', async () => {
  const { editor, phone } = await classroom(pages);
  await editor.keyboard.press('n');
  await editor.mouse.click(250, 500);
  await editor.getByLabel('Write a note').fill('Empty here');
  await editor.keyboard.press('Enter');
  await button(editor, /^Note by/).click();
  await editor.getByLabel('Write a reply').fill('Half a thought');
  await button(editor, 'Close note').click();
  await button(editor, /^Note by/).click();
  await button(editor, 'Reply').click();
  await button(editor, 'Edit note').click();
  await editor.getByLabel('Note text').fill('Nothing here');
  await editor.keyboard.press('Enter');
  await openTab(phone, 'Notes');
  await phone.getByText('Nothing here').tap();
  await expect.poll(textsOf(phone, '.thread .prose')).toEqual(['Nothing here', 'Half a thought']);
  expect(await phone.locator('.thread :is(button, textarea)').count()).toBe(1);

  await button(editor, 'Delete note').click();
  await expect.poll(textsOf(phone, '.thread .prose')).toEqual([]);
  await editor.keyboard.press('Control+z');
  await expect.poll(textsOf(phone, '.thread .prose')).toEqual(['Nothing here', 'Half a thought']);
});

it('saves balls that were hidden for just me in a view, and in its picture', async () => {
  const { room, editor, phone } = await classroom(pages);
  const effectsOn = (page) => () =>
    page.evaluate(() => Object.values(ballroom.document.value.selections).map(({ effect }) => effect));
  await openTab(editor, 'Views');
  await button(editor, 'Save this view').click();
  await button(editor, 'Select').click();
  await button(editor.locator('.action-bar'), 'Everyone').click();
  await pickBalls(editor, 10);
  await button(editor, 'Isolate').click();
  await editor.getByText(/^Showing 1 of \d+ particles/).waitFor();
  await button(editor, 'Retake').click();
  await phone.waitForFunction(() =>
    Object.values(ballroom.document.value.views).some(({ selections }) => Object.keys(selections).length),
  );
  expect(await effectsOn(phone)()).toEqual([]);
  await phone.keyboard.press('PageDown');
  await expect.poll(effectsOn(phone)).toEqual(['isolate']);
  await finalPicture(phone);
  expect(await phone.evaluate(() => ballroom.scene.errors.size)).toBe(0);

  const script = await joinRoom(room.links.view);
  const circlesIn = async (view) =>
    Buffer.from(await script.picture({ format: 'svg', view }))
      .toString()
      .match(/<circle/g).length;
  expect(await circlesIn('View 1')).toBeLessThan(await circlesIn(undefined));
  await script.close();
});

it('withdraws the offer to undo a deletion once a script has made the layer again', async () => {
  const { links } = await pages.server.createRoom();
  const script = await joinRoom(links.edit);
  onTestFinished(() => script.close());
  const layer = script.layer('scan');
  await layer.set({ positions: [0, 0, 0] });
  const page = await pages.open(links.edit, { panel: true });
  await button(page, 'Delete scan').click();
  await page.getByText('scan was deleted for everyone.').waitFor();
  await expect.poll(() => script.document.layers).toEqual({});
  await layer.set({ positions: [1, 1, 1] });
  await button(page, 'Delete scan').waitFor();
  expect(await page.getByText('scan was deleted for everyone.').count()).toBe(0);
});

it("exports a note at a place in the table's own coordinates, and closes a card with its layer", async () => {
  const table = 'income,age,share\n20000,20,0.1\n120000,80,0.3\n70000,35,0.15\n';
  const { links } = await pages.roomWith({ 'people.csv': table });
  const page = await pages.open(links.edit, { viewport: { width: 1100, height: 700 }, panel: true });
  await pickBalls(page, 2);
  await region(page, 'Ball details').getByText('Row 2').waitFor();
  await page.evaluate(() => {
    const place = ballroom.scene.locate({ layer: ballroom.scene.layers[0].id, id: 2 }).world;
    const about = { author: ballroom.author.value, createdAt: 0, camera: ballroom.camera.value, frame: 0 };
    const value = { ...about, text: 'Here', ball: null, place, resolved: false };
    ballroom.change([{ type: 'put', collection: 'notes', id: 'here', value }]);
  });
  await button(page, 'Hide people.csv').click();
  await region(page, 'Ball details').waitFor({ state: 'detached' });
  await openTab(page, 'Notes');
  const [, line] = await savedLines(page, 'Save notes as CSV');
  expect(line.split(',').slice(-3).map(Number)).toEqual(
    [70000, 35, 0.15].map((value) => expect.closeTo(value, 4)),
  );
});
