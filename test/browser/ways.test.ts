import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, it, onTestFinished } from 'vitest';
import { joinRoom } from '../../server/sdk.ts';
import { cameraOf, finalPicture, findBall, readPixels, usePages } from '../support/page.ts';
import { serverForTest } from '../support/server.ts';
import { pointsOf, storedLayer } from '../support/ways.ts';

const ROOT = join(import.meta.dirname, '../..');
const pages = usePages();

/** Someone else's site. */
async function siteWith(files: Record<string, string>): Promise<string> {
  const site = createServer(({ url }, response) => {
    response.setHeader('content-type', url.endsWith('.js') ? 'text/javascript' : 'text/html').end(files[url]);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  return `http://localhost:${site.address().port}`;
}

it("shows a script's frames and parts in a page, without moving its camera", async () => {
  const { links } = await pages.server.createRoom();
  const room = await joinRoom(links.edit);
  onTestFinished(() => room.close());
  const pair = { positions: [-3, 0, 0, 3, 0, 0], radii: [1, 1] };
  const layer = room.layer('balls');
  layer.push({ ...pair, colours: [0, 0, 255, 0, 0, 255] });
  await layer.sent();
  const page = await pages.open(links.view, { viewport: { width: 640, height: 480 } });
  const camera = await cameraOf(page);
  const strongestAt = async (spot) => {
    const colour = (await readPixels(page)).at(spot);
    return ['red', 'green', 'blue'][colour.indexOf(Math.max(...colour))];
  };
  const [left, right] = [await findBall(page, 0), await findBall(page, 1)];
  expect(await strongestAt(left)).toBe('blue');

  layer.push({ ...pair, colours: [255, 0, 0, 255, 0, 0] });
  await expect.poll(() => strongestAt(left)).toBe('red');
  layer.append({ positions: [0, 0, 0], radii: [1], colours: [0, 255, 0] });
  await expect
    .poll(() => strongestAt({ x: (left.x + right.x) / 2, y: (left.y + right.y) / 2 }))
    .toBe('green');
  expect(await strongestAt(left)).toBe('red');
  expect(await cameraOf(page)).toEqual(camera);
});

it("embeds a room in another site's page", async () => {
  const { links } = await pages.roomWith({ 'a.csv': 'x,y,z\n0,0,0\n1,1,1\n' });
  const site = await siteWith({ '/': readFileSync(join(ROOT, 'examples/embed.html'), 'utf8') });
  const page = await pages.open(site, { wait: false });
  await page.getByLabel('View link').fill(links.owner);
  await page.getByRole('button', { name: 'Embed' }).click();
  await page.getByRole('alert').waitFor();
  expect(await page.content()).not.toContain(links.owner.split('#')[1]);

  await page.getByLabel('View link').fill(links.view);
  await page.getByRole('button', { name: 'Embed' }).click();
  await page.frameLocator('iframe').locator('main:has(.hud) > [data-picture=final]').waitFor();
  const state = await page.frames()[1].evaluate(() => [ballroom.compact, ballroom.scene.progress.loaded]);
  expect(state).toEqual([true, 2]);
});

it('lets the wheel scroll the page around an embed, until the embed is pressed', async () => {
  const { links } = await pages.roomWith({ 'a.csv': 'x,y,z\n0,0,0\n1,1,1\n' });
  const site = await siteWith({
    '/': `<body style="height: 3000px"><iframe src="${links.view}&embed" width="600" height="500"></iframe>`,
  });
  const page = await pages.open(site, { wait: false, viewport: { width: 640, height: 480 } });
  const embed = page.frames()[1];
  await finalPicture(embed);
  const distance = async () => (await cameraOf(embed)).focalLength;
  const scrolled = () => page.evaluate(() => scrollY);
  const before = await distance();
  await page.mouse.move(150, 150);
  await page.mouse.wheel(0, 60);
  await expect.poll(scrolled).toBe(60);
  expect(await distance()).toBe(before);

  await page.mouse.click(200, 100);
  await page.mouse.wheel(0, 60);
  await expect.poll(distance).toBeGreaterThan(before);
  expect(await scrolled()).toBe(60);
});

it('runs the SDK in a page of an allowed origin', async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    build: {
      write: false,
      lib: { entry: join(ROOT, 'dist/shared/sdk/index.js'), formats: ['es'], fileName: () => 'sdk.js' },
    },
  });
  const site = await siteWith(Object.fromEntries(output.map(({ fileName, code }) => [`/${fileName}`, code])));
  const { links } = await (await serverForTest({ allowOrigins: [site] })).createRoom();
  const page = await pages.open(site, { wait: false });
  await page.evaluate(`import('/sdk.js').then(async ({ joinRoom }) => {
    const room = await joinRoom('${links.edit}');
    room.layer('pushed').push({ positions: new Float32Array([1, 2, 3]) });
    await room.upload([new File(['x,y,z\\n4,5,6\\n'], 'a.csv')]);
    await room.close();
  })`);
  expect(await pointsOf(await storedLayer(links.view, 'pushed'))).toEqual([[1, 2, 3]]);
  expect(await pointsOf(await storedLayer(links.view, 'a.csv'))).toEqual([[4, 5, 6]]);
});
