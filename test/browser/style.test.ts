import { expect, it } from 'vitest';
import { finalPicture, readPixels, usePages } from '../support/page.ts';
import { button, enter, huesOfThree, THREE_BALLS, unfold } from '../support/page-data.ts';

const pages = usePages();
const WITH_PANEL = { viewport: { width: 1100, height: 600 }, panel: true };
const RGB = ['red', 'green', 'blue'];

const expectHues = (page, hues: string[]) => expect.poll(() => huesOfThree(page)).toEqual(hues);

it('keeps "just me" private, shows drags to others as they happen, and undoes both kinds in order', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const [ada, bo] = await Promise.all([
    pages.open(links.edit, { ...WITH_PANEL, lan: true }),
    pages.open(links.view, { viewport: { width: 500, height: 400 } }),
  ]);
  await ada.getByLabel('Add a filter').selectOption('mass');
  await enter(ada, 'mass from', 2);
  await expectHues(bo, ['other', 'green', 'blue']);

  await button(ada.locator('.action-bar'), 'Everyone').click();
  await enter(ada, 'mass to', 3);
  await expectHues(ada, ['other', 'green', 'other']);
  await expectHues(bo, ['other', 'green', 'blue']);

  await button(ada.locator('.action-bar'), 'Just me').click();
  await ada.keyboard.press('Control+z');
  await expectHues(ada, ['other', 'green', 'blue']);
  await ada.keyboard.press('Control+z');
  await expectHues(bo, RGB);
  await ada.keyboard.press('Control+Shift+z');
  await expectHues(bo, ['other', 'green', 'blue']);
  await button(ada, 'Remove the filter on mass').click();

  await unfold(ada, 'Cut');
  await button(ada, 'Slab').click();
  await enter(ada, 'Position', 1);
  await expectHues(bo, ['other', 'green', 'other']);
  const slider = await ada.getByRole('slider', { name: 'Position' }).boundingBox();
  await ada.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2);
  await ada.mouse.down();
  await ada.mouse.move(slider.x + slider.width, slider.y + slider.height / 2);
  await expectHues(bo, ['other', 'other', 'blue']);
  const storedTop = () => bo.evaluate(() => Object.values(ballroom.client.document.styles)[0].cut.max[2]);
  expect(await storedTop()).toBeLessThan(4);
  await ada.mouse.up();
  await expect.poll(storedTop).toBeGreaterThan(4);

  await button(ada, 'Delete three.csv').click();
  await bo.getByText('Nothing here yet').waitFor();
  await ada.locator('.toast').getByRole('button', { name: 'Undo' }).click();
  await bo.getByText('Nothing here yet').waitFor({ state: 'detached' });
  await finalPicture(bo);
  await expectHues(bo, ['other', 'other', 'blue']);
});

it('moves and rotates a layer for everyone', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const [ada, bo] = await Promise.all([
    pages.open(links.edit, WITH_PANEL),
    pages.open(links.view, { phone: true }),
  ]);
  await unfold(ada, 'Name and placement');
  await enter(ada, 'Move Z', 2);
  await button(ada, 'Rotate').click();
  await enter(ada, 'About Z (°)', 90);
  await expect
    .poll(() => bo.evaluate(() => ballroom.scene.layers[0].transform))
    .toMatchObject({ translation: [0, 0, 2], rotation: [0, 0, Math.PI / 2] });
  await expectHues(bo, RGB);
});

it('hides classes from a legend of 100, for a view link alone', async () => {
  const rows = Array.from(
    { length: 400 },
    (_, row) => `${row % 20},${Math.floor(row / 20)},${row % 7},type ${row % 100}`,
  );
  const { links } = await pages.roomWith({ 'types.csv': ['x,y,z,label', ...rows].join('\n') });
  const page = await pages.open(links.view, { viewport: { width: 800, height: 600 } });
  const legend = page.getByRole('region', { name: 'Legend of label' });
  const { y, height } = await legend.boundingBox();
  expect(y + height).toBeLessThan(600);
  const all = (await readPixels(page)).covered;

  await legend.getByRole('searchbox').fill('type 99');
  await button(legend, /^type 99/).click({ modifiers: ['Shift'] });
  await finalPicture(page);
  expect((await readPixels(page)).covered).toBeLessThan(all * 0.7);
  expect(
    await page.evaluate(
      () => ballroom.scene.layers[0].legends[0].classes.filter(({ hidden }) => !hidden).length,
    ),
  ).toBe(1);
  expect(await page.evaluate(() => ballroom.client.document.styles)).toEqual({});

  await legend.getByRole('searchbox').fill('');
  await button(legend, 'Show all').click();
  await legend.getByRole('searchbox').fill('type 9');
  await button(legend, 'Hide these').click();
  await expect
    .poll(() =>
      page.evaluate(() => Object.values(ballroom.document.value.styles)[0].filters[0].hidden.length),
    )
    .toBe(11);
  await button(legend, 'Show these').click();
  await finalPicture(page);
  expect((await readPixels(page)).covered).toBe(all);
});
