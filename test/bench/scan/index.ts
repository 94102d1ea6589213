import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compare, figure, median, type Row, type Suite, worst } from '../suite.ts';
import { viewScan } from './close-up.ts';
import { type Cost, importScan } from './ours.ts';
import { CACHE, compress, writeCopc } from './pdal.ts';
import { writeSurvey } from './survey.ts';

const POINTS = 20_000_000;
const RUNS = Number(process.env.SCAN_RUNS ?? 3);

function surveyOf(count: number, shuffled: boolean, extension = 'las'): string {
  const path = join(CACHE, `survey-${count}${shuffled ? '-shuffled' : ''}.${extension}`);
  mkdirSync(CACHE, { recursive: true });
  if (existsSync(path)) return path;
  if (extension === 'las') writeSurvey(path, count, shuffled);
  else compress(surveyOf(count, shuffled), path);
  return path;
}

/** The two take turns on one file. */
async function race(
  path: string,
): Promise<(id: string, cost: 'seconds' | 'megabytes' | 'diskMegabytes') => Row> {
  const runs: Omit<Cost, 'cpuSeconds'>[][] = [];
  for (let run = 0; run < RUNS; run++) {
    runs.push([await importScan(path, POINTS), await writeCopc(path, POINTS)]);
    console.error(path, JSON.stringify(runs[run]));
  }
  return (id, cost) => {
    const [ours, peer] = [0, 1].map((side) => median(runs.map((run) => run[side][cost])));
    return compare(id, ours, peer, 'PDAL', cost === 'seconds' ? 's' : 'MB');
  };
}

/** One import of many points, with no peer. Its file is not kept. */
async function* importLarge(count: number): AsyncIterable<Row> {
  const path = surveyOf(count, process.env.SCAN_SHUFFLED !== undefined);
  const viewed: Row[] = [];
  const cost = await importScan(path, count, async (link) => {
    const { firstBytes, closeUpSeconds } = await viewScan(link, count);
    viewed.push(
      figure('large-first-picture', firstBytes / 1000, 'kB'),
      figure('large-close-up', closeUpSeconds, 's'),
    );
  }).finally(() => rmSync(path));
  yield figure('large-time', cost.seconds, 's');
  yield figure('large-cpu', cost.cpuSeconds, 's');
  yield figure('large-memory', cost.megabytes, 'MB');
  yield figure('large-disk', cost.diskMegabytes, 'MB');
  yield* viewed;
}

export const suite: Suite = async function* (wanted) {
  for (const extension of ['las', 'laz']) {
    const id = `import-${extension}`;
    if (!wanted(id) && !(extension === 'las' && wanted('import-memory'))) continue;
    const races = [
      await race(surveyOf(POINTS, false, extension)),
      await race(surveyOf(POINTS, true, extension)),
    ];
    yield worst(races.map((rowOf) => rowOf(id, 'seconds')));
    if (extension !== 'las') continue;
    yield worst(races.map((rowOf) => rowOf('import-memory', 'megabytes')));
    yield worst(races.map((rowOf) => rowOf('import-disk', 'diskMegabytes')));
  }
  if (wanted('large')) yield* importLarge(Number(process.env.SCAN_POINTS ?? 50e6));
};
