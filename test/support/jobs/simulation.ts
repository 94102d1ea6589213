import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { finalPicture, findBall } from '../page.ts';
import { unfold } from '../page-data.ts';
import { button, gap, middleOf, openTab, region, textsOf } from '../tools.ts';
import { openTunnel } from '../tunnel.ts';
import { ballroom as run } from '../ways.ts';
import { type Desk, saveView, shownOf } from './desk.ts';

/** Opens a dump through a forwarded port, scrubs, colours by speed, cuts a slab, pins a note and renders a movie. */
export async function showSimulation(desk: Desk, { file, frames }: { file: string; frames: number }) {
  const server = await desk.open(file);
  await desk.step('links printed');
  const tunnel = await openTunnel(server.port);
  const researcher = await desk.browse(tunnel.reroute(server.links.owner), {
    name: 'Researcher',
    panel: true,
  });
  await researcher.getByRole('slider', { name: 'Frame' }).fill('1');
  await expect.poll(shownOf(researcher)).toMatchObject({ frameIndex: 1 });
  await desk.step('scrubbed', researcher);

  await researcher.getByLabel('Colour by').selectOption('speed');
  await unfold(researcher, 'Cut');
  await researcher.getByRole('group', { name: 'Cut' }).getByText('Slab').click();
  const colleague = await desk.browse(tunnel.reroute(server.links.edit), { name: 'Colleague', phone: true });
  const look = { frameIndex: 1, colour: { column: 'speed' }, cut: { min: expect.anything() } };
  await expect.poll(shownOf(colleague)).toMatchObject(look);
  await desk.step('coloured and cut', researcher, colleague);

  await button(researcher, 'Note').click();
  await finalPicture(researcher);
  const { x, y } = await middleOf(researcher.locator('.stage'));
  await researcher.mouse.click(x, y);
  await researcher.getByLabel('Write a note').fill('This one leaves the vortex.');
  await researcher.keyboard.press('Enter');
  await button(colleague, /^Note by Researcher/).tap();
  await colleague.getByLabel('Write a reply').fill('It comes back, too.');
  await button(colleague, 'Reply').tap();
  await openTab(researcher, 'Notes');
  await researcher.getByText('1 reply').click();
  await expect.poll(textsOf(researcher, '.thread .prose')).toHaveLength(2);
  await desk.step('pinned', researcher, colleague);

  await server.says('stderr', new RegExp(`${frames} frames`));
  await desk.step('all read', researcher, colleague);
  await region(researcher, 'Timeline')
    .getByText(`/ ${frames - 1}`)
    .waitFor();
  await researcher.getByRole('slider', { name: 'Frame' }).fill(String(frames - 1));
  await button(colleague, 'Close note').tap();
  if (await button(colleague, 'Rejoin').isVisible()) await button(colleague, 'Rejoin').tap();
  await expect.poll(shownOf(colleague)).toMatchObject({ ...look, frameIndex: frames - 1 });
  const { id } = await colleague.evaluate(() => Object.values(ballroom.document.value.notes)[0].ball);
  await expect
    .poll(async () => gap(await middleOf(colleague.locator('.pin')), await findBall(colleague, id)))
    // A phone's pin is 44 px across, with its tip on the ball.
    .toBeLessThan(40);
  await desk.step('last frame', researcher, colleague);

  await saveView(researcher, 'Slab', '');
  await researcher.getByText('Saved', { exact: true }).waitFor();
  const movie = join(desk.directory, 'movie');
  const words = ['--view', 'Slab', '--frames', '0:3', '--size', '640x360', '-o', join(movie, 'frame.png')];
  expect(await run(['render', tunnel.reroute(server.links.view), ...words]).ended).toMatchObject({ code: 0 });
  expect(readdirSync(movie)).toEqual([0, 1, 2, 3].map((frame) => `frame-000${frame}.png`));
  const pictures = readdirSync(movie).map((name) => PNG.sync.read(readFileSync(join(movie, name))));
  expect(new Set(pictures.map(({ data }) => data.toString('base64'))).size).toBe(4);
  await desk.step('rendered');
}
