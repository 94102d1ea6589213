import { expect, it, onTestFinished } from 'vitest';
import { openDataset } from '#shared/data/open-dataset';
import { holdLive } from '#shared/live/requests';
import { joinRoom } from '../../server/sdk.ts';
import { seriousViolations, usePages } from '../support/page.ts';
import { barriersOn, button, DUMP, region } from '../support/tools.ts';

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

  await button(phone, 'Next frame').tap();
  await phone.getByRole('slider', { name: 'Frame' }).fill('7');
  await editor.keyboard.press('.');
  await expect.poll(frames).toEqual([3, 7]);
  await button(phone, 'Playback options').tap();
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

  await button(region(editor, 'Timeline'), 'Everyone').click();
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
  await region(phone, 'Timeline').getByText('0 / 5').waitFor();
  await button(editor, 'Return to live').click();
  await expect.poll(counts).toEqual([9, 9]);

  // Frames that come during a freeze are not all kept, so the slider can stop where there is none.
  await button(editor, 'Freeze').click();
  await phone.getByText('Frozen for everyone').waitFor();
  await push(4);
  const history = editor.getByRole('slider', { name: 'Recent history' });
  const frozenAt = Number(await history.inputValue());
  await expect.poll(() => history.getAttribute('max')).toBe(String(frozenAt + 4));
  await Promise.all([editor.waitForResponse(/hold$/), history.press('ArrowRight')]);
  await holdLive(script.client, 'scan', null);
  await expect.poll(counts).toEqual([13, 13]);

  // A freeze ends with its stream, and does not hold the next one.
  await button(phone, 'Freeze').tap();
  await layer.set({ positions: [0, 0, 0] });
  await expect.poll(counts).toEqual([1, 1]);
  await push(2);
  await expect.poll(counts).toEqual([15, 15]);
  await button(phone, 'Freeze').waitFor();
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
  await expect.poll(() => script.document.layers.map).toBeDefined();
  const stored = await openDataset(script.document.layers.map.manifest, script.client.readBlob);
  expect((await stored.frame(0)).count).toBe(3);
});
