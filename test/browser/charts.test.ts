import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { expect, it, onTestFinished } from 'vitest';
import { joinRoom } from '../../server/sdk.ts';
import { cameraOf, drag, finalPicture, findBall, seriousViolations, usePages } from '../support/page.ts';
import { temporaryDirectory } from '../support/server.ts';
import {
  barriersOn,
  button,
  classroom,
  DUMP,
  middleOf,
  openTab,
  pickBalls,
  region,
  savedLines,
  textsOf,
} from '../support/tools.ts';

const pages = usePages();

/** Row `n` has a score of `n`, and every fourth is a B cell. */
const CELLS = {
  'cells.csv': [
    'x,y,z,cell type,score',
    ...Array.from({ length: 40 }, (_, row) =>
      [row % 8, Math.floor(row / 8), row % 3, row % 4 ? 'T' : '=B', row].join(),
    ),
  ].join('\n'),
};

/** Ground on a grid of 2 by 2, which rises 1 for each 4 eastwards. */
const GROUND = {
  'ground.ply': [
    'ply\nformat ascii 1.0\nelement vertex 25\nproperty double x\nproperty double y\nproperty double z\nend_header',
    ...Array.from(
      { length: 25 },
      (_, row) => `${1000 + 2 * (row % 5)} ${2 * Math.floor(row / 5)} ${(row % 5) / 2}`,
    ),
  ].join('\n'),
};

const captionsOn = (page) => textsOf(page, '.chart-caption');
const plot = (page, name) => page.getByRole('slider', { name });
const queriesOn = (page) => () =>
  page.evaluate(() =>
    Object.values(ballroom.document.value.selections).map(({ query, count }) => [query, count]),
  );

async function addChart(page, list, label) {
  await button(page, 'Chart').click();
  await page.getByLabel(list, { exact: true }).selectOption({ label });
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function savedChart(page) {
  await button(page, 'Chart options').first().click();
  return savedLines(page, 'Save as CSV');
}

/** Saves it as a picture, and counts the colours below the title. */
async function coloursInLastChart(page) {
  await button(page, 'Chart options').last().click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Save as picture').click(),
  ]);
  const { data, width } = PNG.sync.read(await readFile(await download.path()));
  return new Set(data.subarray(4 * width * 60)).size;
}

it('brushes one chart into the picture and the others, for everyone or for one phone, and keeps charts in views', async () => {
  const { editor, phone } = await classroom(pages, CELLS);
  await addChart(editor, 'Distribution of', 'cell type');
  await button(editor, 'Chart').press('Enter');
  await editor.locator('.chart-chooser select:focus').waitFor();
  await press(editor, 'ArrowDown', 'End', 'Enter');
  await region(editor, 'Chart: score').waitFor();
  await button(editor, 'Chart').and(editor.locator(':focus')).waitFor();
  await expect.poll(captionsOn(phone)).toEqual(['40 rows', '40 rows']);

  const { x, y, width } = await plot(editor, 'Distribution of score').locator('.u-over').boundingBox();
  await drag(editor, { x: x + (width * 10.5) / 40, y: y + 30 }, { x: x + (width * 29.5) / 40, y: y + 30 });
  await expect.poll(queriesOn(phone)).toEqual([['score >= 10 and score < 30', 20]]);
  await plot(editor, 'Distribution of cell type').focus();
  await press(editor, 'Home', 'Enter');
  await expect.poll(queriesOn(phone)).toEqual([['score >= 10 and score < 30 and `cell type` == "=B"', 5]]);
  await expect.poll(captionsOn(phone)).toEqual(['5 of 40 rows', '5 of 40 rows']);
  expect(await savedChart(editor)).toEqual(['cell type,count,selected', "'=B,10,5", 'T,30,0']);
  expect(await coloursInLastChart(editor)).toBeGreaterThan(10);

  await openTab(editor, 'Select');
  await expect
    .poll(textsOf(editor, '.makeup:first-of-type tbody :is(th, td)'))
    .toEqual(['=B', '100%', '14%']);
  expect(await seriousViolations(editor)).toEqual([]);
  await button(editor, 'Undo').click();
  await expect.poll(captionsOn(phone)).toEqual(['20 of 40 rows', '20 of 40 rows']);
  await button(editor, 'Chart').click();
  await button(editor, 'What is selected').click();
  await editor.locator('.chart .makeup').first().waitFor();
  expect(await coloursInLastChart(editor)).toBeGreaterThan(10);
  await button(editor, 'Close the chart').last().click();

  await plot(phone, 'Distribution of cell type').scrollIntoViewIfNeeded();
  const bars = await middleOf(plot(phone, 'Distribution of cell type'));
  await phone.touchscreen.tap(bars.x + 60, bars.y);
  await expect.poll(captionsOn(phone)).toEqual(['30 of 40 rows', '30 of 40 rows']);
  expect(await queriesOn(editor)()).toHaveLength(1);
  expect(await barriersOn(phone)).toEqual([]);

  await openTab(editor, 'Views');
  await button(editor, 'Save this view').click();
  for (const _ of [0, 1]) await button(editor, 'Close the chart').first().click();
  await expect.poll(captionsOn(phone)).toEqual([]);
  await editor.keyboard.press('1');
  await region(editor, 'Chart: score').waitFor();
});

it('brushes only the rows that the bars count, under a filter and with a row hidden', async () => {
  const { links, layers } = await pages.roomWith(CELLS);
  const page = await pages.open(links.view);
  await page.evaluate((id) => {
    const fields = { filters: [{ by: 'range', column: 'score', range: [0, 12] }] };
    ballroom.change([{ type: 'patch', collection: 'styles', id, fields }]);
  }, layers[0]);
  await addChart(page, 'Distribution of', 'cell type');
  await button(page, 'Select').click();
  async function brushedScores(count) {
    await plot(page, 'Distribution of cell type').focus();
    await press(page, 'Home', 'Enter');
    await page.getByText(`${count} rows`, { exact: true }).waitFor();
    const [, ...rows] = await savedLines(page, 'Save selection as CSV');
    await button(page, 'Clear the brush').click();
    await expect.poll(async () => (await queriesOn(page)()).some(([, left]) => left === count)).toBe(false);
    return rows.map((row) => Number(row.split(',').at(-1)));
  }
  expect(await brushedScores(4)).toEqual([0, 4, 8, 12]);

  await finalPicture(page);
  await pickBalls(page, 4);
  await button(page, 'Hide').click();
  await page.getByText('Showing 12 of 40 rows').waitFor();
  expect(await brushedScores(3)).toEqual([0, 8, 12]);
});

it('counts and brushes the particles that a cut shows, where they are drawn', async () => {
  const rows = ['1 1 1 5 5', '2 1 12 5 5', '3 1 13 5 5', '4 2 8 5 5'];
  const dump = `ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n4\nITEM: BOX BOUNDS pp pp pp\n0 10\n0 10\n0 10
ITEM: ATOMS id type x y z\n${rows.join('\n')}\n`;
  const { links, layers } = await pages.roomWith({ 'box.dump': dump });
  const [script, page] = await Promise.all([joinRoom(links.edit), pages.open(links.view)]);
  onTestFinished(() => script.close());
  const layer = script.layer(layers[0]);
  const cut = { min: [0, 0, 0], max: [5, 10, 10] };
  await layer.style({ cut, images: 'file', charts: [{ kind: 'distribution', column: 'type' }] });
  await expect.poll(captionsOn(page)).toEqual(['1 particle']);
  await layer.style({ images: 'wrap' });
  await expect.poll(captionsOn(page)).toEqual(['3 particles']);
  await plot(page, 'Distribution of type').focus();
  await press(page, 'Home', 'Enter');
  await expect.poll(captionsOn(page)).toEqual(['1: 3 of 3 particles']);
});

it('plots a measurement against time, goes to a frame from it, and does so in an HTML file and for a live layer', async () => {
  const { room, editor, phone } = await classroom(pages);
  await button(editor, 'Measure').click();
  await pickBalls(editor, 10, 20);
  await openTab(editor, 'Measure');
  await button(editor, 'Chart the distance over time').click();
  await expect.poll(captionsOn(phone)).toEqual(['3 at step 0']);
  await plot(editor, 'over time').focus();
  await press(editor, 'End', 'ArrowLeft', 'Enter');
  await expect.poll(captionsOn(phone)).toEqual(['13 at step 1,000']);
  expect((await savedChart(editor)).slice(0, 3)).toEqual(['frame,time,value,unit', '0,0,3,', '1,100,4,']);

  const script = await joinRoom(room.links.edit);
  onTestFinished(() => script.close());
  const file = join(temporaryDirectory(), 'room.html');
  await writeFile(file, await (await script.client.request('export.html')).text());
  const reader = await pages.open(pathToFileURL(file).href, { storageState: undefined });
  await expect.poll(captionsOn(reader)).toEqual(['13 at step 1,000']);
  await button(editor, 'Close the chart').click();

  const layer = script.layer('live');
  await layer.style({ charts: [{ kind: 'series', quantity: { of: 'value', name: 'energy' } }] });
  for (const time of [1, 2, 3]) {
    layer.push({ positions: [0, 0, time], time, timeUnit: 'ps', values: { energy: -time } });
    await expect.poll(captionsOn(phone)).toEqual([`-${time} at ${time} ps`]);
  }
  expect(await plot(phone, 'over time').getAttribute('aria-valuemax')).toBe('2');
});

it('keeps a fitted plot in view above a chart, also after a reload, and comes back when that closes', async () => {
  const { links } = await pages.roomWith({ 'flat.csv': 'a,b\n0,0\n1,3\n3,1\n' });
  const page = await pages.open(links.view, { viewport: { width: 1000, height: 600 } });
  const distance = async () => (await cameraOf(page)).focalLength;
  const fitted = await distance();
  await page.reload();
  await finalPicture(page);
  await addChart(page, 'Distribution of', 'a');
  await expect.poll(distance).toBeGreaterThan(1.2 * fitted);
  await finalPicture(page);
  expect((await findBall(page, 1)).y).toBeGreaterThan(44);
  await button(page, 'Close the chart').click();
  await expect.poll(distance).toBeCloseTo(fitted, 2);
});

it("keeps a plot's titles clear of a wide legend and of the tools", async () => {
  const rows = ['0,0', '40,1', '0,30', '40,29'].map((place, row) => `${place},Monocyte CD1${row % 2}+`);
  const { links } = await pages.roomWith({ 'flat.csv': `x,y,cell type\n${rows.join('\n')}\n` });
  const page = await pages.open(links.view, { viewport: { width: 1000, height: 560 } });
  const [legend, tools, x, y] = await Promise.all(
    ['.legend', '.toolbar', '.axis-label.axis:text-is("x")', '.axis-label.axis:text-is("y")'].map(
      (selector) => page.locator(selector).boundingBox(),
    ),
  );
  expect(y.x).toBeGreaterThan(legend.x + legend.width);
  expect(x.y + x.height).toBeLessThanOrEqual(tools.y);
});

it('names clusters that are close together, where another has a long name', async () => {
  const clusters = { B: [0, 0], NK: [1, 0], 'Monocytes of the classical kind': [10, 6] };
  const rows = Object.entries(clusters).flatMap(([name, [x, y]]) =>
    [0, 0.01, 0.02].map((off) => [x + off, y + off, name].join()),
  );
  const { links } = await pages.roomWith({ 'flat.csv': `x,y,cell type\n${rows.join('\n')}\n` });
  const names = textsOf(await pages.open(links.view), '.axis-label.part');
  await expect.poll(async () => (await names()).sort()).toEqual(Object.keys(clusters).sort());
});

it("keeps a fitted plot and all its ticks in view above a phone's panel", async () => {
  const { links } = await pages.roomWith({ 'flat.csv': 'a,b\n0,0\n2,1\n4,4\n' });
  const page = await pages.open(links.view, { phone: true, viewport: { width: 390, height: 664 } });
  const fitted = (await cameraOf(page)).focalLength;
  await openTab(page, 'Layers');
  await expect.poll(async () => (await cameraOf(page)).focalLength).toBeGreaterThan(1.1 * fitted);
  await finalPicture(page);
  expect((await findBall(page, 2)).y).toBeGreaterThan(44);
  expect(await page.locator('.axis-label.tick').getByText('2', { exact: true }).count()).toBe(2);
  await button(page, 'Close the panel').click();
  await expect.poll(async () => (await cameraOf(page)).focalLength).toBeCloseTo(fitted, 2);
});

it('plots a distance between two layers', async () => {
  const room = await pages.roomWith({ 'run.dump': DUMP, 'mark.csv': 'x,y,z\n-2,0,0\n-2,3,3\n' });
  const page = await pages.open(room.links.view);
  await button(page, 'Measure').click();
  for (const { x, y } of [await findBall(page, 0, room.layers[1]), await findBall(page, 20, room.layers[0])])
    await page.mouse.click(x, y);
  await openTab(page, 'Measure');
  await button(page, 'Chart the distance over time').click();
  await expect.poll(captionsOn(page)).toEqual(['5 at step 0']);
  await plot(page, 'over time').focus();
  await press(page, 'End', 'Enter');
  await expect.poll(captionsOn(page)).toEqual(['16 at step 1,100']);
});

it('surveys a scan: slope, path, area, and a section that picks in the scene', async () => {
  const room = await pages.roomWith(GROUND);
  const page = await pages.open(room.links.edit);
  await page.evaluate(() => ballroom.change([{ type: 'settings', fields: { up: 'z' } }]));
  await page.keyboard.press('f');
  await button(page, 'Measure').click();
  await pickBalls(page, 0, 4);
  await expect
    .poll(textsOf(page, '.gradient'))
    .toEqual(['8.000 horizontal · 2.000 up · slope 14.0° (25.0%)']);
  await button(page, 'Area').click();
  await pickBalls(page, 5, 9, 24, 20, 5);
  await button(page, 'Path').click();
  await pickBalls(page, 2, 12, 22);
  await expect.poll(() => page.locator('.ring').count()).toBe(3);
  await button(page, 'Finish').click();
  await openTab(page, 'Measure');
  const [header, ...rows] = (await savedLines(page, 'Save measurements as CSV')).map((line) =>
    line.split(','),
  );
  const cells = (row, ...names) => names.map((name) => row[header.indexOf(name)]).join();
  expect(cells(rows[0], 'x_2', 'y_2', 'z_2', 'horizontal', 'height_difference')).toBe('1008,0,2,8,2');
  expect(rows.slice(1).map((row) => cells(row, 'kind', 'value'))).toEqual(['area,48', 'path,8']);

  await button(page, 'Close the panel').click();
  await button(page, 'Section').click();
  await page.getByLabel('Width of the next section').fill('1');
  await page.keyboard.press('Enter');
  await pickBalls(page, 0, 24);
  await page.getByLabel('Vertical exaggeration').selectOption('2');
  await expect.poll(captionsOn(page)).toEqual(['5 points · 11.31 by 1 · heights ×2']);
  expect((await savedChart(page)).slice(0, 3)).toEqual([
    'row,x,y,z,distance,offset',
    '0,1000,0,0,0,0',
    '6,1002,2,0.5,2.82842712,0',
  ]);
  await button(page, 'Select').first().click();
  await finalPicture(page);
  const { x, y } = await middleOf(plot(page, 'Profile').locator('.u-over'));
  await page.mouse.click(x, y);
  await page.getByText('1 point', { exact: true }).waitFor();
  const picked = () =>
    page.evaluate(async () => [
      ...(await ballroom.scene.selected(Object.values(ballroom.document.value.selections)[0]).ids()).values,
    ]);
  expect(await picked()).toEqual([12]);
});
