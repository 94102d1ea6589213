import { join } from 'node:path';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { checkSamePicture } from './contender.ts';
import { type BenchPage, openBenchPage } from './harness.ts';
import { SCENE_NAMES, type SceneName } from './scenes.ts';
import type * as WebglPage from './webgl-page.ts';

const PEERS = ['3Dmol.js', 'NGL', 'Mol*'] as const;
type Peer = (typeof PEERS)[number];

/** A million balls take the slower peers minutes, so a smaller heat leaves out those that are far behind. */
const HEAT = { count: 1e5, behind: 1.5 };

async function race(
  page: BenchPage<typeof WebglPage>,
  name: SceneName,
  count: number,
  peers: readonly Peer[],
): Promise<Row[]> {
  const ours = await page.call('timeSpheres', 'Ballroom', name, count);
  const rows: Row[] = [];
  for (const peerName of peers) {
    const peer = await page.call('timeSpheres', peerName, name, count);
    const label = `webgl, ${name} ${count}, ${peerName}`;
    checkSamePicture(label, ours, peer);
    console.error(`${label}: ${ours.milliseconds.toFixed(1)} ms against ${peer.milliseconds.toFixed(1)} ms`);
    rows.push(compare('webgl', ours.milliseconds, peer.milliseconds, peerName, 'ms'));
  }
  return rows;
}

/** The worst of every scene against every peer, which is also the worst against the fastest. */
export const webglRows: Suite = async function* (wanted) {
  if (!wanted('webgl')) return;
  const rows: Row[] = [];
  for (const name of SCENE_NAMES) {
    // The peers hold on to their memory, so each scene gets a new browser.
    const page = await openBenchPage<typeof WebglPage>(join(import.meta.dirname, 'webgl-page.ts'));
    try {
      const heat = await race(page, name, HEAT.count, PEERS);
      const finalists = PEERS.filter((_, index) => heat[index].peer <= HEAT.behind * worst(heat).peer);
      rows.push(...(await race(page, name, 1e6, finalists)));
    } finally {
      await page.close();
    }
  }
  yield worst(rows);
};
