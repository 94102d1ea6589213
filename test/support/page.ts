import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { composeView, projectPoint } from '#shared/projection/view';
import { parseLink } from '#shared/protocol/link';
import { requestRoom } from '#shared/sync/api';
import { postBlob } from '#shared/sync/blobs';
import { addDemo, uploadFiles } from '#shared/sync/upload';
import type { RunningServer, ServerOptions } from '../../server/index.ts';
import { LAN_HOST, launchBrowser } from './browser.ts';
import { startTestServer } from './server.ts';

export interface PageOptions extends BrowserContextOptions {
  /** 390×844 with touch. Otherwise 1440×900 with a mouse. */
  phone?: boolean;
  /** On a plain-http origin that is not loopback, as in a classroom. */
  lan?: boolean;
  renderer?: 'webgl' | 'cpu';
  /** The viewer's name, and `#rrggbb` colour. */
  name?: string;
  colour?: string;
  /** Whether the panel starts open where there is room for it. By default it is closed. */
  panel?: boolean;
  /** False returns once the page has loaded, for a room that never rests or a link that is refused. */
  wait?: boolean;
}

export type Spot = { x: number; y: number };

const DESKTOP = { viewport: { width: 1440, height: 900 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Shorter than a test may take, so that a failure names the step that it waited on. */
const PATIENCE = 40_000;

/** What the browser itself logs for a refused or dropped request, which the page handles. */
const NETWORK_NOISE = /^Failed to load resource|^WebSocket connection to/;

/**
 * Opens a link as a new person, until the test ends. The test fails if the page throws, logs an error or
 * breaks its content security policy. In the page, `ballroom` is the open room's workspace.
 */
export async function openPage(browser: Browser, link: string, options: PageOptions = {}): Promise<Page> {
  const { phone, lan, renderer, name, colour, panel, wait = true, ...rest } = options;
  const url = new URL(link);
  if (lan) url.hostname = LAN_HOST;
  if (renderer) url.searchParams.set('renderer', renderer);
  const localStorage = Object.entries({ name, colour, panel: panel ? undefined : 'closed' })
    .filter(([, value]) => value)
    .map(([key, value]) => ({ name: `ballroom:${key}`, value }));
  const context = await browser.newContext({
    ...(phone ? PHONE : DESKTOP),
    reducedMotion: 'reduce',
    storageState: { cookies: [], origins: [{ origin: url.origin, localStorage }] },
    ...rest,
  });
  context.setDefaultTimeout(PATIENCE);
  const problems: string[] = [];
  context.on('weberror', (event) => problems.push(String(event.error().stack)));
  context.on('console', (message) => {
    if (message.type() === 'error' && !NETWORK_NOISE.test(message.text())) problems.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url.href);
  if (wait) await finalPicture(page);
  return page;
}

/** Makes a room that holds files, given as their contents by name, or the demo of that name. */
export async function roomWith(
  server: RunningServer,
  contents: Record<string, string | Uint8Array> | string,
) {
  const room = await server.createRoom(typeof contents === 'string' ? contents : Object.keys(contents)[0]);
  const link = parseLink(room.links.edit);
  const client = {
    request: (path, init) => requestRoom(link, path, init),
    writeBlob: (bytes) => postBlob(link, bytes),
  };
  const files = () => Object.entries(contents).map(([name, bytes]) => new File([bytes], name));
  const results =
    typeof contents === 'string' ? [await addDemo(client, contents)] : await uploadFiles(client, files());
  return { ...room, layers: results.map(({ layer }) => layer) };
}

/** One browser and one server for all the tests of a file. Call it at the top. */
export function usePages(options: ServerOptions = {}) {
  const shared = {
    browser: undefined as Browser,
    server: undefined as RunningServer,
    open: (link: string, pageOptions?: PageOptions) => openPage(shared.browser, link, pageOptions),
    roomWith: (contents: Parameters<typeof roomWith>[1]) => roomWith(shared.server, contents),
  };
  beforeAll(async () => {
    [shared.browser, shared.server] = await Promise.all([launchBrowser(), startTestServer(options)]);
  });
  afterAll(async () => {
    await shared.browser?.close();
    await shared.server?.close();
  });
  return shared;
}

/** Resolves when the controls are up and nothing more is on its way to the screen. */
export async function finalPicture(page: Page): Promise<void> {
  await page.locator('main:has(.hud) > [data-picture=final]').waitFor();
}

export function cameraOf(page: Page) {
  return page.evaluate(() => ballroom.camera.value);
}

/** Where a ball's centre shows, in CSS pixels. Its id is the file's, or its row from 0. */
export async function findBall(page: Page, id: string | number, layer?: string): Promise<Spot> {
  const { world, camera, viewport, up } = await page.evaluate(
    async ([id, layer]) => {
      const { scene } = ballroom;
      const ball = { layer: layer ?? scene.layers[0].id, id };
      while (!scene.locate(ball)) await new Promise(requestAnimationFrame);
      const { camera, viewport } = ballroom;
      return {
        world: scene.locate(ball).world,
        camera: camera.value,
        viewport: viewport.value,
        up: scene.drawable.up,
      };
    },
    [id, layer],
  );
  if (!world) throw new Error(`There is no ball ${id}.`);
  const { x, y } = projectPoint(composeView(camera, viewport, up), world);
  return { x, y };
}

export interface Pixels {
  width: number;
  height: number;
  data: Buffer;
  /** Red, green and blue. */
  at(spot: Spot): number[];
  /** The share of the pixels that are not background. */
  covered: number;
}

/** The picture as it is on screen, in CSS pixels, without anything that floats over it. */
export async function readPixels(page: Page): Promise<Pixels> {
  const showOverlays = (visibility: string) =>
    page.evaluate((visibility) => {
      document.querySelector('main').style.visibility = visibility;
      document.querySelector('.stage').style.visibility = 'visible';
      return getComputedStyle(document.body).backgroundColor;
    }, visibility);
  const background = (await showOverlays('hidden')).match(/\d+/g).map(Number);
  const { width, height, data } = PNG.sync.read(await page.screenshot({ scale: 'css', caret: 'initial' }));
  await showOverlays('');
  let covered = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (background.some((channel, offset) => Math.abs(data[at + offset] - channel) > 6)) covered++;
  }
  const at = ({ x, y }: Spot) => [
    ...data.subarray(4 * (Math.floor(y) * width + Math.floor(x))).subarray(0, 3),
  ];
  return { width, height, data, at, covered: covered / (width * height) };
}

/** The share of pixels that clearly differ between two pictures of one size. */
export function difference(a: Pixels, b: Pixels): number {
  let differing = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    const gap = (offset: number) => Math.abs(a.data[at + offset] - b.data[at + offset]);
    if (gap(0) + gap(1) + gap(2) > 48) differing++;
  }
  return differing / (a.width * a.height);
}

export async function drag(
  page: Page,
  from: Spot,
  to: Spot,
  button: 'left' | 'right' = 'left',
): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down({ button });
  await page.mouse.move(to.x, to.y, { steps: 3 });
  await page.mouse.up({ button });
}

/** One finger's stroke. Its events go out together, or a busy machine would make it a long press. */
export async function swipe(page: Page, from: Spot, to: Spot): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  // The finger rests before it lifts: after a fling, the browser takes the next tap as only stopping that.
  const steps = [
    { type: 'touchStart', touchPoints: [from], timestamp: start - 0.3 },
    { type: 'touchMove', touchPoints: [to], timestamp: start - 0.2 },
    { type: 'touchEnd', touchPoints: [], timestamp: start },
  ];
  await Promise.all(steps.map((step) => session.send('Input.dispatchTouchEvent', step)));
}

/** Puts fingers on a touch screen. Each call of `move` gives all their new spots. */
export async function touch(page: Page, ...fingers: Spot[]) {
  const session = await page.context().newCDPSession(page);
  const send = async (type, spots: Spot[]) => {
    await session.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: spots.map(({ x, y }, id) => ({ x, y, id })),
    });
  };
  await send('touchStart', fingers);
  return { move: (...spots: Spot[]) => send('touchMove', spots), lift: () => send('touchEnd', []) };
}

/** What axe-core finds serious or critical on the page as it is now. */
export async function seriousViolations(page: Page): Promise<string[]> {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ resultTypes: ['violations'], preload: false }),
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}
