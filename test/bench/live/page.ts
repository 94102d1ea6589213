import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../../support/browser.ts';
import { openRoom } from '../draw/rooms.ts';
import { figure, median, quantile, type Row } from '../suite.ts';
import { joinWithMotion, RATE, startStream } from './script.ts';
import type { BenchServer } from './server.ts';

const WARM_UP = 3000;
const MEASURED = 8000;

/** A picture comes back with the camera that it was asked for with, so a copy of that can say which frame it is of. */
const LOG_FRAMES = `{
  const { renderer, scene } = ballroom;
  const { show } = renderer;
  const times = new WeakMap();
  window.shown = [];
  renderer.show = (drawable, camera, viewport) => {
    const copy = { ...camera };
    times.set(copy, scene.layers[0]?.frame.time);
    show(drawable, copy, viewport);
  };
  renderer.onPicture(({ camera, drawn }) => {
    const time = times.get(camera);
    const { width } = pictures.at(-1);
    if (drawn > 0 && time !== undefined && time !== shown.at(-1)?.time) shown.push({ time, drawn, width, at: Date.now() });
  });
}`;

interface Shown {
  /** The frame's own. */
  time: number;
  drawn: number;
  width: number;
  at: number;
}

/** The first picture of each frame that reaches the screen of the real page. */
async function watch(link: string, start: () => Promise<unknown> = async () => {}): Promise<Shown[]> {
  const browser = await launchBrowser();
  try {
    const page = await openRoom(await browser.newPage(), link);
    await page.waitForFunction(() => pictures.length > 0);
    await page.evaluate(LOG_FRAMES);
    await start();
    const from = Date.now() + WARM_UP;
    await sleep(WARM_UP + MEASURED);
    const shown = await page.evaluate<Shown[]>('shown');
    return shown.filter(({ at }) => at >= from && at < from + MEASURED);
  } finally {
    await browser.close();
  }
}

function rowsOf(id: string, shown: Shown[], latencyOf: (picture: Shown) => number): Row[] {
  if (shown.length === 0) throw new Error(`${id}: no frame reached the screen.`);
  return [
    figure(`${id}-rate`, (1000 * shown.length) / MEASURED, 'frames/s'),
    figure(`${id}-latency`, median(shown.map(latencyOf)), 'ms'),
    figure(`${id}-latency-p95`, quantile(shown.map(latencyOf), 0.95), 'ms'),
    figure(`${id}-drawn`, median(shown.map(({ drawn }) => drawn)), 'balls'),
    figure(`${id}-width`, median(shown.map(({ width }) => width)), 'pixels'),
  ];
}

export async function streamRows(server: BenchServer): Promise<Row[]> {
  const links = await server.newRoom();
  const stop = await startStream(links.edit);
  return rowsOf('stream', await watch(links.view).finally(stop), ({ time, at }) => at - time);
}

/** A frame's latency runs from the moment at which the room's clock reaches it. */
export async function playRows(
  server: BenchServer,
  id: string,
  count: number,
  frameCount: number,
): Promise<Row[]> {
  const links = await server.newRoom();
  const { room, layer, frames } = await joinWithMotion(links.edit, count);
  await layer.set(frames(frameCount));
  let startedAt = 0;
  const shown = await watch(links.view, () => {
    startedAt = Date.now();
    return room.edit([
      { type: 'settings', fields: { playback: { frame: 0, rate: RATE, at: startedAt, loop: true } } },
    ]);
  }).finally(() => room.close());
  const lap = (1000 * frameCount) / RATE;
  return rowsOf(id, shown, ({ time, at }) => (at - startedAt - (1000 * time) / RATE + lap) % lap);
}
