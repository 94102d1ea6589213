import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import express from 'express';
import type { Page } from 'playwright-core';
import { parseLink } from '#shared/protocol/link';
import { fetchBlob } from '#shared/sync/blobs';
import { startServer } from '../../../server/index.ts';
import { joinRoom } from '../../../server/sdk.ts';
import { launchBrowser } from '../../support/browser.ts';
import { checkSamePicture, type Timing } from '../draw/contender.ts';
import { bundle } from '../draw/harness.ts';
import { openRoom } from '../draw/rooms.ts';
import { VIEWPORT } from '../draw/scenes.ts';
import { compare, median, type Row, type Suite } from '../suite.ts';
import { generateProtein } from './structures.ts';

/** Each peer's script, and any styles. */
const PEERS = {
  '3Dmol.js': ['3dmol/build/3Dmol-min.js'],
  NGL: ['ngl/dist/ngl.js'],
  'Mol*': ['molstar/build/viewer/molstar.js', 'molstar/build/viewer/molstar.css'],
};
const FRAMES = 30;
/** With the distance in ångströms from which the structure fills the picture's height. */
const CASES = {
  cartoon: { atoms: 5000, frames: 1, distance: 135 },
  'cartoon-large': { atoms: 200_000, frames: 1, distance: 460 },
  'cartoon-playing': { atoms: 5000, frames: FRAMES, distance: 135 },
  'first-picture': { atoms: 5000, frames: 1, distance: 135 },
};
const FIRST_PICTURES = 5;
/** Ribbons differ in width from viewer to viewer. */
const LEAST_OVERLAP = 0.5;

function against(id: string, ours: number, peers: [name: string, milliseconds: number][]): Row {
  console.error(`${id}: ${peers.map(([name, time]) => `${name} ${time.toFixed(1)} ms`).join(', ')}`);
  const [[name, fastest]] = peers.toSorted((a, b) => a[1] - b[1]);
  return compare(id, ours, fastest, name, 'ms');
}

/** From the start of the page's loading to the first picture that was drawn from the whole cartoon. */
async function firstCartoon(page: Page, link: string): Promise<number> {
  await openRoom(page, link);
  await page.waitForSelector('[data-picture=final]');
  return page.evaluate(() => {
    // A frame of one chunk shows whole or not at all.
    const { drawable, layers } = ballroom.scene;
    if (layers[0].frame.chunks.length > 1 || !drawable.layers[0].meshes?.length)
      throw new Error('The first picture was not the whole cartoon.');
    return pictures[0].time;
  });
}

export const suite: Suite = async function* (wanted) {
  const [ourScript, peerScript] = await Promise.all(
    ['ballroom-page.ts', 'peer-page.ts'].map((entry) => bundle(join(import.meta.dirname, entry))),
  );
  const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  const site = express();
  site.get('/page/:name', ({ params: { name } }, response) => {
    const tags = (PEERS[name] ?? []).map((path) =>
      path.endsWith('.css') ? `<link rel="stylesheet" href="/${path}">` : `<script src="/${path}"></script>`,
    );
    response.send(
      `<!doctype html><meta charset="utf-8">${tags.join('')}<body><script>${PEERS[name] ? peerScript : ourScript}</script>`,
    );
  });
  for (const path of Object.values(PEERS).flat()) {
    const content = readFileSync(join(import.meta.dirname, '../draw/peers/node_modules', path));
    site.get(`/${path}`, (_, response) => response.type(path.replace(/.*\./, '')).send(content));
  }
  const listener = await new Promise<ReturnType<typeof site.listen>>((resolve) => {
    const started = site.listen(0, '127.0.0.1', () => resolve(started));
  });

  /** Each page starts with an empty cache. */
  async function inNewPage<Result>(work: (page: Page) => Promise<Result>): Promise<Result> {
    const page = await browser.newPage({ viewport: VIEWPORT });
    return work(page).finally(() => page.close());
  }
  function call<Result>(viewer: string, name: string, ...values: unknown[]): Promise<Result> {
    return inNewPage(async (page) => {
      await page.goto(`http://127.0.0.1:${(listener.address() as AddressInfo).port}/page/${viewer}`, {
        waitUntil: 'domcontentloaded',
      });
      return page.evaluate(`bench.${name}(bench.viewers['${viewer}'], ...${JSON.stringify(values)})`);
    });
  }

  try {
    for (const [id, { atoms, frames, distance }] of Object.entries(CASES).filter(([id]) => wanted(id))) {
      const text = generateProtein(atoms, frames);
      const { links } = await server.createRoom(id);
      const room = await joinRoom(links.edit);
      await room.upload([new File([text], 'protein.pdb')]);
      const { document } = room;
      await room.close();
      const file = `/${id}.pdb`;
      site.get(file, (_, response) => response.type('text').send(text));
      site.get(`${file}/document`, (_, response) => response.json(document));
      site.get(`${file}/:hash`, async ({ params }, response) =>
        response.send(Buffer.from(await fetchBlob(parseLink(links.view), params.hash))),
      );

      if (id === 'first-picture') {
        const times = Object.fromEntries(
          ['Ballroom', ...Object.keys(PEERS)].map((name) => [name, [] as number[]]),
        );
        for (let run = 0; run < FIRST_PICTURES; run++) {
          times.Ballroom.push(await inNewPage((page) => firstCartoon(page, links.view)));
          for (const name in PEERS) times[name].push(await call(name, 'timeFirstPicture', file, distance));
        }
        yield against(
          id,
          median(times.Ballroom),
          Object.keys(PEERS).map((name) => [name, median(times[name])]),
        );
        continue;
      }
      const time = (viewer: string): Promise<Timing> =>
        call(viewer, frames > 1 ? 'timePlaying' : 'timeTurning', file, distance, frames);
      const ours = await time('Ballroom');
      console.error(`${id}: Ballroom ${ours.milliseconds.toFixed(1)} ms`);
      const peers: [string, number][] = [];
      for (const name in PEERS) {
        const peer = await time(name);
        checkSamePicture(`${id}, ${name}`, ours, peer, LEAST_OVERLAP);
        peers.push([name, peer.milliseconds]);
      }
      yield against(id, ours.milliseconds, peers);
    }
  } finally {
    listener.close();
    await Promise.all([browser.close(), server.close()]);
  }
};
