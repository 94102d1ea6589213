import { expect, it } from 'vitest';
import { listRooms } from '#shared/sync/api';
import { uploadFiles } from '#shared/sync/upload';
import { cameraOf, drag, finalPicture, readPixels, usePages } from '../support/page.ts';
import { button, huesOfThree, SMALL, THREE_BALLS } from '../support/page-data.ts';
import { joinRoom } from '../support/server.ts';

const pages = usePages();

async function drop(page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent('main', 'dragenter', { dataTransfer });
  await page.locator('.file-drop').waitFor();
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

async function openHome(options = {}) {
  const page = await pages.open(pages.server.homeLink, { ...SMALL, wait: false, ...options });
  await button(page, 'Choose a file').waitFor();
  return page;
}

it('opens a file dropped on the home page, and lists its room with a thumbnail', async () => {
  const page = await openHome({ lan: true });
  expect(page.url()).not.toContain('key=');
  await drop(page, THREE_BALLS);
  await page.getByText('3 rows').waitFor();
  await finalPicture(page);
  expect(await huesOfThree(page)).toEqual(['red', 'green', 'blue']);

  await page.goBack();
  const tile = page.getByRole('link', { name: /three\.csv/ });
  await expect.poll(() => tile.locator('img').evaluate((image) => image.naturalWidth)).toBe(480);
  await tile.hover();
  await button(page, 'Delete three.csv').click();
  await button(page, 'Delete the room').click();
  await tile.waitFor({ state: 'detached' });
});

it('says why a file cannot be read, and leaves no room behind', async () => {
  const page = await openHome();
  await drop(page, {
    'broken.ply': 'ply\nformat ascii 1.0\nelement vertex 2\nproperty wobble x\nend_header\n',
  });
  await page.locator('.home').getByRole('alert').filter({ hasText: 'broken.ply' }).waitFor();
  expect((await listRooms(pages.server.link)).map(({ name }) => name)).not.toContain('broken.ply');
});

it('gives each of several files its own result, and edits the new layer', async () => {
  const page = await openHome({ viewport: { width: 1100, height: 600 }, panel: true });
  await drop(page, { 'empty.csv': '', ...THREE_BALLS, 'words.csv': 'id,a,b\nx,two,three\ny,three,four\n' });
  const alert = page.getByRole('alert').filter({ hasText: /empty\.csv.*words\.csv/s });
  expect(await alert.textContent()).not.toContain('--');
  await page.getByText('three.csv was added.').waitFor();

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add a file').click()]);
  expect(await chooser.element().evaluate((input) => input.isConnected)).toBe(true);
  await chooser.setFiles({
    name: 'more.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('x,y,z\n1,1,1\n2,2,2\n'),
  });
  await page.locator('.layer-row[aria-current=true]', { hasText: 'more.csv' }).waitFor();
});

it('starts a demo from a phone, once for a double tap', async () => {
  const page = await openHome({ phone: true, viewport: { width: 390, height: 844 } });
  await button(page, /^Spinning cube/).evaluate((tile) => [tile.click(), tile.click()]);
  await page.getByText('8 particles').waitFor();
  expect((await listRooms(pages.server.link)).filter(({ name }) => name === 'Spinning cube')).toHaveLength(1);
  await expect.poll(async () => (await readPixels(page)).covered).toBeGreaterThan(0.01);
});

it('takes a dropped file back with undo', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const page = await pages.open(links.edit, SMALL);
  await drop(page, { 'more.csv': 'x,y,z\n1,1,1\n2,2,2\n' });
  await page.getByText('more.csv was added.').waitFor();
  await button(page, /^Undo/).click();
  await page.getByText('3 rows').waitFor();
  await button(page, /^Redo/).click();
  await expect.poll(() => page.getByText('5 rows').count()).toBe(1);
});

it('adds a table to a room without moving the camera, reports on it, and changes its columns', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const [ada, bo] = await Promise.all([
    pages.open(links.edit, { viewport: { width: 1100, height: 600 }, panel: true }),
    pages.open(links.view, SMALL),
  ]);
  const cameras = () => Promise.all([cameraOf(ada), cameraOf(bo)]);
  const before = await cameras();
  await drop(ada, { 'iris.csv': 'sepal,petal,stem,leaf\n1,2,3,40\n2,,4,50\n5,3,8,60\n9,9,1,75\n' });
  await bo.getByText('6 rows').waitFor();
  await Promise.all([finalPicture(ada), finalPicture(bo)]);
  expect(await cameras()).toEqual(before);

  const panel = ada.getByRole('complementary');
  await button(panel, /^iris\.csv/).click();
  await panel.getByText(/1 row.*skipped|skipped 1 row/i).waitFor();
  expect(await panel.getByLabel('Y column').inputValue()).toBe('petal');
  await panel.getByLabel('Y column').selectOption('leaf');
  await button(panel, 'Use these for everyone').click();
  await bo.getByText('7 rows').waitFor();
  await bo.locator('.axis-label', { hasText: 'leaf' }).waitFor({ state: 'attached' });

  await drop(bo, THREE_BALLS);
  await drop(ada, { 'empty.csv': '' });
  await ada.getByRole('alert').filter({ hasText: 'empty.csv' }).waitFor();
  expect(await ada.evaluate(() => Object.keys(ballroom.client.document.layers).length)).toBe(2);
});

it('leaves nothing of the old coordinates after a change of columns, until that is undone', async () => {
  const rows = Array.from({ length: 30 }, (_, row) => [
    1000 * row,
    7000 * (row % 4),
    500 * (row % 7),
    row / 100,
    (row % 5) / 20,
    (row % 3) / 10,
  ]);
  const { links, layers } = await pages.roomWith({ 'wide.csv': ['a,b,c,d,e,f', ...rows].join('\n') });
  const options = { viewport: { width: 1100, height: 700 }, panel: true };
  const [ada, bo] = await Promise.all([pages.open(links.edit, options), pages.open(links.edit, options)]);
  await ada.evaluate((id) => {
    const fields = { size: { by: 'fixed', radius: 500 }, cut: { min: [0, 0, 0], max: [2e4, 2e4, 2e4] } };
    ballroom.change([
      { type: 'patch', collection: 'styles', id, fields },
      { type: 'settings', fields: { camera: ballroom.camera.value } },
    ]);
  }, layers[0]);
  await bo.getByLabel('X column').selectOption('f');
  for (const [axis, column] of Object.entries({ X: 'd', Y: 'e', Z: 'f' }))
    await ada.getByLabel(`${axis} column`).selectOption(column);
  await button(ada, 'Use these for everyone').click();
  await expect.poll(() => bo.getByLabel('X column').inputValue()).toBe('d');
  await button(ada.locator('.toast', { hasText: 'cut' }), 'Undo').waitFor();
  const { covered } = await readPixels(await pages.open(links.view, SMALL));
  expect(covered).toBeGreaterThan(0.002);
  expect(covered).toBeLessThan(0.2);

  await ada.keyboard.press('Control+z');
  await expect.poll(() => bo.getByLabel('X column').inputValue()).toBe('a');
  expect(await bo.evaluate(() => ballroom.client.document)).toMatchObject({
    styles: { [layers[0]]: { size: { radius: 500 }, cut: { min: [0, 0, 0] } } },
    settings: { camera: { focalLength: expect.any(Number) } },
  });
});

it('shows the progress of an upload, and cancels it', async () => {
  const { links } = await pages.server.createRoom();
  const page = await pages.open(links.edit, SMALL);
  // The second piece is never answered.
  let pieces = 0;
  await page.route(/\/blobs\?/, (route) => ++pieces === 1 && route.continue());
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Choose a file').click(),
  ]);
  await chooser.setFiles({ name: 'long.csv', mimeType: 'text/csv', buffer: Buffer.alloc(4e6, '1,2,3\n') });
  await page.getByText('25%').waitFor();
  await button(page, 'Cancel').click();
  await page.getByText('Drop a file here').waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);
});

it('says when data cannot be fetched, and shows it on the next try', async () => {
  const { links } = await pages.server.createRoom();
  const [editor, page] = await Promise.all([joinRoom(links.edit), pages.open(links.view, SMALL)]);
  const error = { code: 'corrupt', message: 'A stored chunk is damaged.' };
  await page.route('**/blobs/*', (route) => route.fulfill({ status: 500, json: { error } }));
  await uploadFiles(editor, [new File([THREE_BALLS['three.csv']], 'three.csv')]);
  await page
    .getByRole('alert')
    .filter({ hasText: /three\.csv cannot be shown.*damaged/ })
    .waitFor();
  expect((await readPixels(page)).covered).toBe(0);

  await page.unrouteAll();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await finalPicture(page);
  expect(await huesOfThree(page)).toEqual(['red', 'green', 'blue']);
});

it('draws a file that is still being read, and keeps the camera when it is stored', async () => {
  const { id, links, layers } = await pages.roomWith(THREE_BALLS);
  const { rooms } = pages.server.context;
  const [layer] = layers;
  const value = (await rooms.document(id)).layers[layer];
  await rooms.commit(id, [{ type: 'remove', collection: 'layers', id: layer }]);
  const page = await pages.open(links.view, SMALL);

  const { name, manifest } = value;
  await rooms.publishNotice(
    id,
    { kind: 'import', layer, name, manifest, progress: 0.4, error: null },
    60_000,
  );
  await page.getByText('40%').waitFor();
  await finalPicture(page);
  expect(await huesOfThree(page)).toEqual(['red', 'green', 'blue']);
  await drag(page, { x: 400, y: 300 }, { x: 450, y: 300 });
  await finalPicture(page);
  const camera = await cameraOf(page);

  await rooms.commit(id, [{ type: 'put', collection: 'layers', id: layer, value }]);
  await rooms.clearNotice(id, { kind: 'import', layer });
  await page.getByText('40%').waitFor({ state: 'detached' });
  await finalPicture(page);
  expect(await cameraOf(page)).toEqual(camera);
});

it('shows two tables of two coordinates as one flat plot that a drag moves, and takes another header', async () => {
  const table = (...classes: string[]) =>
    [
      'UMAP1,UMAP2,kind',
      ...classes.flatMap((kind) => [1.5, 2.5, 4].map((y) => [kind.charCodeAt(0), y, kind])),
    ].join('\n');
  const { links } = await pages.roomWith({ 'a.csv': table('b', 'c'), 'b.csv': table('a', 'c', 'k') });
  const page = await pages.open(links.edit, { viewport: { width: 1100, height: 700 }, panel: true });
  const [first, second] = await page.evaluate(() =>
    ballroom.scene.layers.map(({ legends }) =>
      Object.fromEntries(legends[0].classes.map(({ label, colour }) => [label, colour])),
    ),
  );
  expect(second.c).toBe(first.c);
  expect(new Set([...Object.values(first), ...Object.values(second)]).size).toBe(4);
  const ticks = await page.evaluate(() => ballroom.scene.labels.map(({ text }) => text));
  expect(ticks).toEqual(expect.arrayContaining(['UMAP1', 'UMAP2', '106']));

  const before = await cameraOf(page);
  await drag(page, { x: 400, y: 200 }, { x: 480, y: 260 });
  await expect.poll(async () => (await cameraOf(page)).position).not.toEqual(before.position);
  await finalPicture(page);
  const dragged = await cameraOf(page);
  await page.keyboard.press('q');
  await page.keyboard.press('ArrowUp');
  await expect.poll(async () => (await cameraOf(page)).position[1]).toBeGreaterThan(dragged.position[1]);
  expect(await cameraOf(page)).toMatchObject({ pan: 0, pitch: Math.PI / 2, tilt: 0, orthographic: true });
  expect(await page.locator('.gizmo, .scale-bar').count()).toBe(0);

  await page.getByLabel('Header row').selectOption('2');
  await expect.poll(() => page.getByLabel('Y column').inputValue()).toBe('1.5');
});
