import { expect } from 'vitest';
import { finalPicture, findBall } from '../page.ts';
import { button, openTab, savedLines } from '../tools.ts';
import { CLASSES, cellId, classOf, OUTLIERS } from './data.ts';
import { type Desk, search, shownOf } from './desk.ts';

const LASSO_MARGIN = 12;

/** Opens the table of `cellTable`, chooses columns, searches, lassoes the outliers and exports their ids. */
export async function exploreTable(desk: Desk, { file, rows }: { file: string; rows: number }) {
  const { links } = await desk.open(file);
  await desk.step('links printed');
  const analyst = await desk.browse(links.owner, { name: 'Analyst', panel: true });
  const phone = await desk.browse(links.view, { phone: true });
  await analyst.getByPlaceholder(`Find among ${CLASSES}`).waitFor();
  await desk.step('opened', analyst, phone);

  await analyst.getByLabel('Z column').selectOption('doublet score');
  await button(analyst, 'Use these for everyone').click();
  for (const page of [analyst, phone])
    await page.locator('.axis-label', { hasText: 'doublet score' }).waitFor({ state: 'attached' });
  expect(await shownOf(phone)()).toMatchObject({ count: rows, colour: { column: 'cluster' } });
  await desk.step('columns chosen', analyst, phone);

  expect(await search(analyst, `cluster == "${classOf(7)}"`)).toBe(Math.ceil((rows - 7) / CLASSES));
  await desk.step('searched', analyst, phone);
  expect(await search(analyst, cellId(rows - 1))).toBe(1);
  await desk.step('searched any column');
  await button(analyst, 'Clear selection').click();

  await openTab(analyst, 'Layers');
  await button(analyst, 'Show outliers').click();
  await button(analyst, 'Select').click();
  await button(analyst, 'Lasso').click();
  await finalPicture(analyst);
  const outliers = Array.from({ length: OUTLIERS }, (_, at) => cellId(at * Math.floor(rows / OUTLIERS)));
  const spots = await Promise.all(outliers.map((id) => findBall(analyst, id)));
  const [[left, right], [top, bottom]] = ['x', 'y'].map((axis) => {
    const values = spots.map((spot) => spot[axis]);
    return [Math.min(...values) - LASSO_MARGIN, Math.max(...values) + LASSO_MARGIN];
  });
  await desk.step('found the outliers', analyst);
  await analyst.mouse.move(left, top);
  await analyst.mouse.down();
  await analyst.mouse.move(right, top);
  await analyst.mouse.move(right, bottom);
  await analyst.mouse.move(left, bottom);
  await analyst.mouse.up();
  await openTab(analyst, 'Select');
  await analyst.getByRole('heading', { name: `${OUTLIERS} rows selected` }).waitFor();
  await openTab(phone, 'Select');
  await phone.getByText(`${OUTLIERS} rows selected`).waitFor();
  await desk.step('lassoed', analyst, phone);

  const [header, ...lines] = await savedLines(analyst, 'Save selection as CSV');
  expect(header).toMatch(/^cell id,/);
  expect(lines.map((line) => line.split(',')[0])).toEqual(outliers);
  await desk.step('exported');
}
