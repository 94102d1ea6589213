import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { checkSamePicture } from './contender.ts';
import type * as CpuPage from './cpu-page.ts';
import { openBenchPage } from './harness.ts';
import { SCENE_NAMES, type SceneName } from './scenes.ts';

type Case = [name: SceneName, count: number, closer: number];

const CASES: Record<string, Case[]> = {
  'cpu-dense': [['dense', 1e6, 1]],
  'cpu-sparse': [['sparse', 1e6, 1]],
  'cpu-surface': [['surface', 1e6, 1]],
  'cpu-small': SCENE_NAMES.flatMap((name) => [1e4, 1e5].map((count): Case => [name, count, 1])),
  'cpu-close': SCENE_NAMES.map((name) => [name, 1e6, 10]),
  'cpu-huge': [['dense', 1e7, 1]],
};

export const cpuRows: Suite = async function* (wanted) {
  const ids = Object.keys(CASES).filter(wanted);
  if (ids.length === 0) return;
  const page = await openBenchPage<typeof CpuPage>(join(import.meta.dirname, 'cpu-page.ts'));
  try {
    for (const id of ids) {
      const rows: Row[] = [];
      for (const which of CASES[id]) {
        const label = `${id}, ${which[0]} ${which[1]}`;
        const ours = await page.call('timeCpu', availableParallelism(), ...which);
        const oneCore = await page.call('timeCpu', 1, ...which);
        const peer = await page.call('timeThreePoints', ...which);
        checkSamePicture(label, ours, peer);
        console.error(
          `${label}: ${ours.milliseconds.toFixed(1)} ms (${oneCore.milliseconds.toFixed(1)} on one core) against ${peer.milliseconds.toFixed(1)} ms`,
        );
        rows.push(compare(id, ours.milliseconds, peer.milliseconds, 'three.js Points', 'ms'));
      }
      yield worst(rows);
    }
  } finally {
    await page.close();
  }
};
