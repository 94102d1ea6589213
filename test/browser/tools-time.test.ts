import { expect, it, onTestFinished } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { holdLive } from '#shared/live/requests';
import { joinRoom } from '../../server/sdk.ts';
import { finalPicture, seriousViolations, usePages } from '../support/page.ts';
import { barriersOn, button, DUMP, pickBalls, region } from '../support/tools.ts';

const pages = usePages();

const open = (room) =>
  Promise.all([pages.open(room.links.edit), pages.open(room.links.view, { phone: true, lan: true })]);

it("plays on the room's clock, and lets anyone scrub apart and rejoin", async () => {
  const room = await pages.roomWith({ 'run.dump': DUMP });
  const [editor, phone] = await open(room);
  const frames = () =>
    Promise.all([editor, phone].map((page) => page.evaluate(() => ballroom.scene.layers[0].frameIndex)));
  for (const key of ['.', '.', '.', ',']) await editor.keyboard.press(key);
  await expect.poll(frames).toEqual([2, 2]);

  const slider = phone.getByRole('slider', { name: 'Frame' });
  const sliderBox = await slider.boundingBox();
  await button(phone, 'Next frame').tap();
  await slider.fill('7');
  await editor.keyboard.press('.');
  await expect.poll(frames).toEqual([3, 7]);
  await button(phone, 'Playback options').tap();
  expect(await slider.boundingBox()).toEqual(sliderBox);
  expect(await barriersOn(phone)).toEqual([]);
  await button(phone, 'Rejoin').tap();
  await expect.poll(frames).toEqual([3, 3]);

  await button(editor, 'Playback options').click();
  await editor.getByLabel('Speed').selectOption('30 fps');
  await editor.getByLabel('Loop').uncheck();
  await editor.getByLabel('Smooth').check();
  await editor.getByLabel('Trails').check();
  await button(editor, 'Play').click();
  await expect.poll(frames).toEqual([11, 11]);
  await button(phone, 'Play').waitFor();
  expect(await phone.getByLabel('Speed').inputValue()).toBe('30');
  expect(await phone.evaluate(() => ballroom.scene.layers[0].style)).toMatchObject({
    smooth: true,
    trails: 30,
  });

  await button(editor.locator('.action-bar'), 'Everyone').click();
  await button(editor, 'Previous frame').click();
  await expect.poll(frames).toEqual([10, 11]);
  await button(editor, 'Rejoin').click();
  await expect.poll(frames).toEqual([11, 11]);
});

it('freezes live data, scrubs back, keeps a stretch and returns to live', async () => {
  const room = await pages.server.createRoom('Scanner');
  const script = await joinRoom(room.links.edit);
  onTestFinished(() => script.close());
  const layer = script.layer('scan');
  let count = 0;
  /** Each frame has one ball more than the last, which tells them apart. */
  async function push(frames) {
    for (let frame = 0; frame < frames; frame++) {
      layer.push({ positions: Float32Array.from({ length: 3 * ++count }, (_, at) => (at * 7) % 11) });
      await layer.sent();
    }
  }
  await push(5);
  const [editor, phone] = await open(room);
  const counts = () =>
    Promise.all([editor, phone].map((page) => page.evaluate(() => ballroom.scene.layers[0].frame.count)));
  await expect.poll(counts).toEqual([5, 5]);
  expect(await region(editor, 'Timeline').count()).toBe(0);

  await button(phone, 'Freeze').tap();
  await push(2);
  await expect.poll(counts).toEqual([7, 5]);
  expect(await barriersOn(phone)).toEqual([]);
  await button(phone, 'Return to live').tap();
  await expect.poll(counts).toEqual([7, 7]);

  await editor.keyboard.press('Space');
  await phone.getByText('Frozen for everyone').waitFor();
  await push(2);
  await editor.getByRole('slider', { name: 'Recent history' }).press('ArrowLeft');
  await expect.poll(counts).toEqual([6, 6]);
  expect(await seriousViolations(editor)).toEqual([]);

  await button(editor, 'Keep as a trajectory').click();
  await region(phone, 'Timeline').getByText('5 / 5').waitFor();
  const hidden = () => phone.evaluate(() => ballroom.scene.layers.map(({ style }) => style.hidden));
  expect(await hidden()).toEqual([true, false]);
  await button(editor, 'Playback options').click();
  const { rate } = await editor.evaluate(() => ballroom.scene.layers[1].dataset.description.recording);
  expect(await editor.getByLabel('Speed').inputValue()).toBe(String(rate));
  await button(editor, 'Return to live').click();
  await expect.poll(counts).toEqual([9, 9]);
  await expect.poll(hidden).toEqual([false, true]);

  // The history stands still at the freeze, wherever one scrubs to.
  await button(editor, 'Freeze').click();
  await phone.getByText('Frozen for everyone').waitFor();
  const history = editor.getByRole('slider', { name: 'Recent history' });
  const frozenAt = await history.inputValue();
  await Promise.all([editor.waitForResponse(/hold$/), history.press('Home')]);
  await push(4);
  await expect.poll(counts).toEqual([1, 1]);
  await region(phone, 'Live data')
    .getByText(/\d s ago/)
    .waitFor();
  expect(await history.getAttribute('max')).toBe(frozenAt);
  await Promise.all([editor.waitForResponse(/hold$/), history.press('End')]);
  await expect.poll(counts).toEqual([9, 9]);
  await holdLive(script.client, 'scan', null);
  await expect.poll(counts).toEqual([13, 13]);
  await region(phone, 'Live data').getByText('Stopped').waitFor();

  // A freeze ends with its stream, and does not hold the next one.
  await button(phone, 'Freeze').tap();
  await layer.set({ positions: [0, 0, 0] });
  await expect.poll(counts).toEqual([1, 1]);
  await push(2);
  await expect.poll(counts).toEqual([15, 15]);
  await button(phone, 'Freeze').waitFor();

  await phone.context().setOffline(true);
  await region(phone, 'Live data').getByText('Offline').waitFor();
});

it('brings back every ball of a growing map that is deleted and undone', async () => {
  const { links } = await pages.server.createRoom('Map');
  const page = await pages.open(links.edit, { panel: true, wait: false });
  const script = await joinRoom(links.edit);
  onTestFinished(() => script.close());
  const map = script.layer('map');
  await map.set({ positions: [0, 0, 0] });
  await button(page, 'Delete map').waitFor();
  map.append({ positions: [1, 0, 0, 2, 0, 0] });
  await page.getByText('3 particles').first().waitFor();

  await button(page, 'Delete map').click();
  await page.getByText('map was deleted for everyone.').waitFor();
  await map.flush();
  await page.keyboard.press('Control+z');
  async function storedCount() {
    const { map } = script.document.layers;
    return map && (await (await openDataset(map.manifest, script.client.readBlob)).frame(0)).count;
  }
  await expect.poll(storedCount).toBe(3);
});

it('keeps a measurement on a scan without ids at the points that were picked', async () => {
  const { links } = await pages.server.createRoom('Scan');
  const script = await joinRoom(links.edit);
  onTestFinished(() => script.close());
  const push = (positions) => script.layer('scan').push({ positions, kind: 'scan' });
  push([0, 0, 0, 3, 4, 0]);
  await script.flush();
  const page = await pages.open(links.edit);
  await pickBalls(page, 1);
  await button(page, 'Measure this point').click();
  await pickBalls(page, 0);
  await page.locator('.measurement', { hasText: '5.000' }).waitFor();
  push([0, 0, 0, 1, 0, 0, 3, 4, 0]);
  await page.waitForFunction(() => ballroom.scene.layers[0].frame.count === 3);
  await finalPicture(page);
  expect(await page.locator('.measurement').textContent()).toBe('5.000');
});

it('names the frame that is drawn while the wanted one cannot be fetched', async () => {
  const room = await pages.roomWith({ 'run.dump': DUMP });
  const page = await pages.open(room.links.view);
  await page.route('**/blobs/*', (route) => route.abort());
  await page.getByRole('slider', { name: 'Frame' }).fill('9');
  await region(page, 'Timeline').getByText('loading 9').waitFor();
  expect(await region(page, 'Timeline').textContent()).toContain('0 / 11');
  await page.unroute('**/blobs/*');
  await region(page, 'Timeline').getByText('9 / 11').waitFor();
});
