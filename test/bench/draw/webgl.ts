import { join } from 'node:path';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { checkSamePicture } from './contender.ts';
import { openBenchPage } from './harness.ts';
import { SCENE_NAMES } from './scenes.ts';
import type * as WebglPage from './webgl-page.ts';

const PEERS = ['3Dmol.js', 'NGL', 'Mol*'] as const;
const COUNT = 1e6;

/** The worst of every scene against every peer, which is also the worst against the fastest. */
export const webglRows: Suite = async function* (wanted) {
  if (!wanted('webgl')) return;
  const rows: Row[] = [];
  for (const name of SCENE_NAMES) {
    // The peers hold on to their memory, so each scene gets a new browser.
    const page = await openBenchPage<typeof WebglPage>(join(import.meta.dirname, 'webgl-page.ts'));
    try {
      const ours = await page.call('timeSpheres', 'Ballroom', name, COUNT);
      for (const peerName of PEERS) {
        const peer = await page.call('timeSpheres', peerName, name, COUNT);
        const label = `webgl, ${name}, ${peerName}`;
        checkSamePicture(label, ours, peer);
        console.error(
          `${label}: ${ours.milliseconds.toFixed(1)} ms against ${peer.milliseconds.toFixed(1)} ms`,
        );
        rows.push(compare('webgl', ours.milliseconds, peer.milliseconds, peerName, 'ms'));
      }
    } finally {
      await page.close();
    }
  }
  yield worst(rows);
};
