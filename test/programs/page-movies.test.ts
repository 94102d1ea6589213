import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { isSteady, PASSING_ATOM, probeMovie, redPlaces } from '../support/movies.ts';
import { usePages } from '../support/page.ts';
import { button, SMALL, saveFromDialog } from '../support/page-data.ts';
import { joinRoom, temporaryDirectory } from '../support/server.ts';

const pages = usePages();

it('saves a movie with every frame, can cancel one, and says what to do where there is no encoder', async () => {
  const { links } = await pages.roomWith({ 'run.xyz': PASSING_ATOM });
  const page = await pages.open(links.view, SMALL);
  async function openMovieDialog(page): Promise<void> {
    await button(page, 'Menu').click();
    await button(page, 'Save a movie…').click();
  }
  await openMovieDialog(page);
  await button(page, 'Full turn').click();
  await button(page, 'Save').click();
  await page.getByText(/^[1-9]\d?%$/).waitFor();
  await button(page, 'Cancel').click();
  await button(page, 'Save').waitFor();

  // The HTML file is the way out that the page offers below, so the whole movie is made there.
  const file = join(temporaryDirectory(), 'room.html');
  writeFileSync(file, await (await (await joinRoom(links.view)).request('export.html')).text());
  const reader = await pages.open(pathToFileURL(file).href, { ...SMALL, storageState: undefined });
  await openMovieDialog(reader);
  const path = await saveFromDialog(reader);
  expect(probeMovie(path)).toMatchObject({ width: 1280, height: 720, frames: 5, seconds: 2.5 });
  expect(isSteady(redPlaces(path))).toBe(true);

  const phone = await pages.open(links.view, { phone: true, lan: true });
  await openMovieDialog(phone);
  await button(phone, 'Save').click();
  await phone.getByText(/no movies at an http address\. Save the HTML file/).waitFor();
});
