import { expect, test } from 'vitest';
import { composeView, projectPoint } from '#shared/projection/view';
import { finalPicture, usePages } from '../support/page.ts';
import { button, openTab, pickBalls, savedLines, textsOf } from '../support/tools.ts';

const pages = usePages();

const biomt = (operator, rows) =>
  rows.map(
    (row, at) =>
      `REMARK 350   BIOMT${at + 1}   ${operator}${row.map((value) => value.toFixed(6).padStart(10)).join('')}        0.00000`,
  );

const DIMER = [
  'REMARK 350 BIOMOLECULE: 1',
  'REMARK 350 APPLY THE FOLLOWING TO CHAINS: A',
  ...biomt(1, [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ]),
  ...biomt(2, [
    [0, -1, 0],
    [1, 0, 0],
    [0, 0, 1],
  ]),
  'HETATM    1  C1  LIG A   1       3.000   0.000   0.000  1.00  0.00           C',
  'HETATM    2  O1  LIG A   1       4.400   0.000   0.000  1.00  0.00           O',
  'END\n',
].join('\n');

const BOX = `ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10
ITEM: ATOMS id type x y z\n1 1 1 5 5\n2 2 9 5 5\n`;

test('an assembly says so, its copies are picked and measured, and a viewer follows a switch and its undoing', async () => {
  const { links } = await pages.roomWith({ 'dimer.pdb': DIMER });
  const page = await pages.open(links.edit);
  await page.locator('.title-bar').getByText('Assembly 1').waitFor();
  await button(page, 'Measure').first().click();
  await pickBalls(page, 1);
  const { camera, viewport, up } = await page.evaluate(() => ({
    camera: ballroom.camera.value,
    viewport: ballroom.viewport.value,
    up: ballroom.scene.drawable.up,
  }));
  const { x, y } = projectPoint(composeView(camera, viewport, up), [0, 3, 0]);
  await page.mouse.click(x, y);
  const viewer = await pages.open(links.view);
  await expect.poll(textsOf(viewer, '.mark.measurement')).toEqual(['4.243 Å']);

  await openTab(page, 'Layers');
  await page.getByLabel('Assembly').selectOption('Deposited atoms');
  await expect.poll(textsOf(viewer, '.mark.measurement')).toEqual([]);
  await button(page, 'Undo').click();
  await expect.poll(textsOf(viewer, '.mark.measurement')).toEqual(['4.243 Å']);
  await viewer.setViewportSize({ width: 390, height: 844 });
  expect(await viewer.locator('.title-bar').getByText('Assembly 1').isVisible()).toBe(true);
});

test('an assembly that is just the deposited atoms is not mentioned', async () => {
  const { links } = await pages.roomWith({ 'monomer.pdb': DIMER.replace(/.*BIOMT\d {3}2.*\n/g, '') });
  const page = await pages.open(links.view);
  await openTab(page, 'Layers');
  await page.getByLabel('Colour by').waitFor();
  expect(await page.getByText('Assembly').count()).toBe(0);
});

test('a box is measured across its wall, given elements and repeated', async () => {
  const page = await pages.open((await pages.roomWith({ 'box.dump': BOX })).links.edit);
  await button(page, 'Measure').first().click();
  await pickBalls(page, 1, 2);
  await expect.poll(textsOf(page, '.mark.measurement')).toEqual(['2.000 (direct 8.000)']);
  expect((await page.locator('.drawing .line').first().getAttribute('d')).match(/M/g)).toHaveLength(2);
  await openTab(page, 'Measure');
  const [header, row] = (await savedLines(page, 'Save measurements as CSV')).map((line) => line.split(','));
  expect([row[header.indexOf('value')], row[header.indexOf('direct')]]).toEqual(['2', '8']);

  await openTab(page, 'Layers');
  for (const [fold, label, text] of [
    ['Elements', 'Element of type 1', 'fe'],
    ['Periodic cell', 'Repeats along b', '3'],
  ]) {
    await page.getByRole('button', { name: fold }).click();
    await page.getByLabel(label).fill(text);
    await page.keyboard.press('Enter');
  }
  await page.getByText('1 × 3 × 1').waitFor();
  await finalPicture(page);
  const drawn = await page.evaluate(() => ({
    copies: ballroom.scene.drawable.layers.flatMap(({ copy }) => copy ?? []),
    colour: ballroom.scene.layers[0].style.colour,
  }));
  expect(drawn).toEqual({ copies: ['0,1,0', '0,2,0'], colour: { by: 'element' } });
});
