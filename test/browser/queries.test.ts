import { expect, it } from 'vitest';
import { haemProtein } from '../support/jobs/data.ts';
import { finalPicture, findBall, readPixels, seriousViolations, usePages } from '../support/page.ts';
import { hueOf, unfold } from '../support/page-data.ts';
import {
  barriersOn,
  button,
  classroom,
  openTab,
  pickBalls,
  region,
  savedLines,
  searchBox,
  textsOf,
} from '../support/tools.ts';

const pages = usePages();

/** Twenty grey cells in a grid. Row `n` has a `pct_mito` of `n`, and every fourth is a B cell. */
const CELLS = {
  'cells.csv': [
    'x,y,z,red,green,blue,cell type,pct_mito',
    ...Array.from({ length: 20 }, (_, row) =>
      [row % 5, Math.floor(row / 5), row % 2, 120, 120, 120, row % 4 ? 'T cell' : 'B naive', row].join(),
    ),
  ].join('\n'),
};

const answerOn = (page) => textsOf(page, '.query-answer');
const stylesOn = (page) => () => page.evaluate(() => Object.values(ballroom.document.value.styles)[0]);

it('completes, counts and corrects a query by keyboard, and keeps it as a part and as a filter', async () => {
  const { editor, phone } = await classroom(pages, CELLS);
  await editor.keyboard.press('/');
  await expect.poll(() => searchBox(editor).evaluate((box) => box === document.activeElement)).toBe(true);
  await editor.keyboard.type('cell');
  for (const key of ['ArrowDown', 'Enter', 'b', 'ArrowDown', 'Enter']) await editor.keyboard.press(key);
  expect(await searchBox(editor).inputValue()).toBe('`cell type` "B naive" ');
  await expect.poll(answerOn(editor)).toEqual(['5 of 20 rows']);

  await editor.keyboard.type('and pct_mtio > 10');
  await expect.poll(textsOf(editor, '.query-answer mark')).toEqual(['pct_mtio']);
  expect(await seriousViolations(editor)).toEqual([]);
  await button(editor, 'Use pct_mito').click();
  await expect.poll(answerOn(editor)).toEqual(['2 of 20 rows']);
  await searchBox(editor).dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await finalPicture(editor);
  expect(await editor.evaluate(() => ballroom.document.value.selections)).toEqual({});
  await editor.keyboard.press('Enter');
  await editor.getByRole('heading', { name: '2 rows selected' }).waitFor();

  const query = '`cell type` "B naive" and pct_mito > 10';
  await button(editor, 'Make a part of the selection').click();
  await editor.getByLabel('Part colour', { exact: true }).fill('#00c000');
  await editor.getByLabel('Part labels').selectOption('pct_mito');
  await expect.poll(stylesOn(phone)).toMatchObject({ parts: [{ name: 'Rows' }, { query }] });
  await expect.poll(async () => (await textsOf(phone, '.axis-label.part')()).sort()).toEqual(['12', '16']);
  await finalPicture(editor);
  await editor.getByLabel('Part labels').selectOption('None');
  await finalPicture(editor);
  const pixels = await readPixels(editor);
  expect(hueOf(pixels.at(await findBall(editor, 12)))).toBe('green');
  expect(hueOf(pixels.at(await findBall(editor, 19)))).toBe('other');
  expect(await editor.evaluate(() => ballroom.document.value.selections)).toEqual({});

  await editor.getByLabel('Part query').fill('pct_mito >');
  await editor.keyboard.press('Enter');
  await editor.locator('.query-answer .problem').waitFor();
  expect((await stylesOn(editor)()).parts[1].query).toBe(query);
  await editor.keyboard.press('Escape');
  await button(editor, /^Delete the part/).click();
  await button(editor.locator('.toast'), 'Undo').click();
  await expect.poll(async () => (await stylesOn(editor)()).parts).toHaveLength(2);

  await openTab(phone, 'Select');
  await phone.getByRole('option', { name: 'pct_mito' }).tap();
  await phone.keyboard.type('< 3');
  await expect.poll(answerOn(phone)).toEqual(['3 of 20 rows']);
  expect(await barriersOn(phone)).toEqual([]);
  await button(phone, 'Filter').tap();
  await expect
    .poll(() => phone.evaluate(async () => (await ballroom.scene.shown(ballroom.scene.layers[0].id)).count))
    .toBe(3);
  await button(phone, /^`cell type`/).tap();
  await phone.getByLabel('Part name').waitFor();
  expect(await barriersOn(phone)).toEqual([]);
  expect((await stylesOn(editor)()).filters).toBeUndefined();
});

it("narrows someone else's isolation, counts what is left, and saves it", async () => {
  const { editor, phone } = await classroom(pages, CELLS, 'edit');
  for (const [page, query] of [
    [editor, 'pct_mito < 10'],
    [phone, '`cell type` == "B naive"'],
  ] as const) {
    await openTab(page, 'Select');
    await searchBox(page).fill(query);
    await page.keyboard.press('Enter');
    await button(page, 'Isolate').click();
    await button(page, 'Close the panel').click();
  }
  for (const page of [editor, phone]) await page.getByText('Showing 3 of 20 rows').waitFor();
  await editor.keyboard.press('v');
  await pickBalls(editor, 4);
  await button(editor, 'Hide').click();
  await phone.getByText('Showing 2 of 20 rows').waitFor();
  const lines = await savedLines(phone, 'Save what is shown as CSV');
  expect(lines.map((line) => line.split(',').at(-1))).toEqual(['pct_mito', '0', '8']);

  await editor.keyboard.press('m');
  await button(editor, 'Angle').waitFor();
  expect(await button(editor, 'Dihedral').count()).toBe(0);
});

it('opens a layer on its looks, with legends of what they draw', async () => {
  const { links } = await pages.roomWith({ 'haem.cif': haemProtein() });
  const page = await pages.open(links.edit, { viewport: { width: 1100, height: 700 }, panel: true });
  await button(page, 'Space-filling').click();
  await region(page, 'Legend of element').waitFor();
  expect(await region(page, 'Legend of chain').count()).toBe(0);
  await button(page, 'Cartoon').click();
  await region(page, 'Legend of chain').waitFor();
  expect(await textsOf(page, '.looks [aria-pressed=true]')()).toEqual(['Cartoon']);
  await button(page, 'Hide Ligands').click();
  await button(page, 'Hide Atoms of the chains').click();
  await region(page, 'Legend of element').waitFor({ state: 'detached' });

  await button(page, 'Add a part').click();
  await page.getByLabel('Query for a new part').fill('element Fe');
  await page.keyboard.press('Enter');
  await page.getByLabel('Part size by').selectOption('x');
  await region(page, 'Legend of Size: x').waitFor();
  await unfold(page, 'More style');
  expect(await seriousViolations(page)).toEqual([]);

  await button(page, 'Sticks').click();
  await button(page.locator('.toast'), 'Undo').click();
  await button(page, /^element Fe/).waitFor();
});
