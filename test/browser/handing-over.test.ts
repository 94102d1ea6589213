import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { finalPicture, findBall, usePages } from '../support/page.ts';
import { button, huesOfThree, SMALL, saveFromDialog, THREE_BALLS } from '../support/page-data.ts';
import { noteBy, put, signed } from '../support/records.ts';
import { joinRoom, until } from '../support/server.ts';

const pages = usePages();
const MARKUP = '</script><img src=x onerror="window.ran=1">';

async function tapBall(page, id: number): Promise<void> {
  const { x, y } = await findBall(page, id);
  await page.mouse.click(x, y);
}

it('saves an HTML file that works from a disk with no network, and in a sandboxed frame of a static site', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const editor = await joinRoom(links.edit);
  const camera = { ...DEFAULT_CAMERA, focalLength: 40 };
  await editor.edit([
    put('notes', 'note', noteBy(editor, MARKUP)),
    put('views', 'start', { name: 'Start', caption: MARKUP, order: 1, camera, frame: 0, styles: {} }),
    put('questions', 'asked', signed(editor, { text: 'Which is ripe?', revealed: false })),
  ]);
  const sender = await pages.open(links.view, SMALL);
  await button(sender, 'Share').click();
  await sender.getByText(/only on this computer.*--lan.*HTML file, a movie or a tunnel/).waitFor();
  await button(sender, 'HTML file…').click();
  const path = await saveFromDialog(sender);

  const address = `${pathToFileURL(path)}#view=start`;
  const reader = await pages.open(address, { renderer: 'cpu', offline: true, storageState: undefined });
  await reader.getByText(MARKUP).first().waitFor();
  expect(await huesOfThree(reader)).toEqual(['red', 'green', 'blue']);
  expect(await reader.getByText(/^(Share|Which is ripe\?)$/).count()).toBe(0);
  await button(reader, 'Measure').first().click();
  for (const id of [0, 1]) await tapBall(reader, id);
  await reader
    .getByText(/^11\.87/)
    .first()
    .waitFor();
  await button(reader, 'Chart').click();
  await reader.getByRole('combobox').first().selectOption({ label: 'mass' });
  await reader.getByRole('slider', { name: 'mass' }).first().waitFor();
  await reader.keyboard.press('/');
  await reader.getByRole('combobox', { name: /search|query|find/i }).fill('mass > 2');
  await reader.getByText('2 of 3 rows').first().waitFor();
  await reader.getByRole('tab', { name: 'Notes' }).click();
  await reader.getByRole('tabpanel').getByText(MARKUP).waitFor();
  expect(await reader.evaluate(() => window.ran)).toBeUndefined();

  const host = createServer((_request, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end('<iframe sandbox="allow-scripts" width=700 height=500></iframe>'),
  );
  await once(host.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void host.close());
  const site = await pages.open(`http://127.0.0.1:${host.address().port}/`, { ...SMALL, wait: false });
  await site
    .locator('iframe')
    .evaluate((frame, html) => frame.setAttribute('srcdoc', html), readFileSync(path, 'utf8'));
  await finalPicture(site.frameLocator('iframe'));
  await site.frameLocator('iframe').getByText('3 rows').waitFor();
});

it("shares a comment link's notes and measurements, and offers it no way to change anyone else's", async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const editor = await joinRoom(links.edit);
  await editor.edit([put('notes', 'theirs', noteBy(editor, 'Is this right?'))]);
  const page = await pages.open(links.comment);
  await button(page, 'Measure').click();
  for (const id of [0, 1]) await tapBall(page, id);
  await until(editor, () => Object.keys(editor.document.measurements).length === 1);
  await page.keyboard.press('Control+z');
  await until(editor, () => Object.keys(editor.document.measurements).length === 0);

  await button(page, 'Note').click();
  await tapBall(page, 2);
  await page.getByRole('textbox', { name: 'Write a note' }).fill('Check this one');
  await button(page, 'Post').click();
  await until(editor, () => Object.keys(editor.document.notes).length === 2);

  await button(page, 'Panel').click();
  await page.getByRole('tab', { name: 'Notes' }).click();
  for (const [text, count] of [
    ['Check this one', 3],
    ['Is this right?', 0],
  ] as const) {
    await page.getByRole('tabpanel').getByText(text).click();
    await page.getByRole('region', { name: 'Note', exact: true }).getByText(text).waitFor();
    expect(await button(page, /^(Resolve|Delete note|Edit note)$/).count()).toBe(count);
  }
  await page.getByRole('textbox', { name: 'Write a reply' }).fill('Yes');
  await button(page, 'Reply').click();
  await until(editor, () => Object.keys(editor.document.replies).length === 1);
  expect(await button(page, /^(Present|Everyone)$/).count()).toBe(0);
});
