import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findMatches, type QueryScope } from '#shared/query/evaluate';
import { fileSource, readFrames } from '../../../server/formats/index.ts';
import { createMemoryBlobs } from '../../support/blobs.ts';
import { scopeOf } from '../../support/queries.ts';
import { compare, figure, median, type Suite, worst } from '../suite.ts';
import { timeSeries } from './series.ts';
import { solvatedPeptides } from './system.ts';

const CACHE = join(import.meta.dirname, '../.cache');
const RUNS = 9;

/** Each row's query, and the ways to say it in MDAnalysis, of which the fastest counts. */
const ROWS = {
  compare: ['water and z > 100', 'water and prop z > 100', 'resname SOL and prop z > 100'],
  within: [
    'same residue as (water and within 5 of protein)',
    'same residue as (water and around 5 protein)',
    'byres (resname SOL and around 5 resname ALA)',
  ],
};
/** The costliest kinds of query, which the page aims to answer in 100 ms. */
const OTHERS = {
  'within-dense': 'within 3 of name OW',
  'within-far': 'within 30 of protein',
  arithmetic: '(x - 100) ** 2 + (y - 100) ** 2 < 2500',
  search: 'HW',
};

interface Timing {
  milliseconds: number;
  count: number;
}

function pythonWithPeer(): string {
  const prefix = join(CACHE, 'mdanalysis');
  if (!process.env.MDANALYSIS_PYTHON && !existsSync(prefix))
    execFileSync('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', 'mdanalysis'], {
      stdio: ['ignore', 2, 2],
    });
  return process.env.MDANALYSIS_PYTHON ?? join(prefix, 'bin/python');
}

/** Stored and opened as a room's layer is. */
async function openSystem(path: string): Promise<QueryScope> {
  for await (const { frame, description } of readFrames(fileSource(path)))
    return scopeOf((await createMemoryBlobs().store([frame], description)).dataset);
  throw new Error(`${path} has no frame.`);
}

/** Has the columns of a scope, and none of the matches that earlier queries left in it or in its cache. */
function withoutResults({ source, ...scope }: QueryScope): QueryScope {
  const load: typeof source.load = (piece) =>
    /^(class|texts):/.test(piece.key) ? piece.load() : source.load(piece);
  return { ...scope, source: { ...source, load } };
}

async function timeOurs(query: string, scope: QueryScope): Promise<Timing> {
  const start = performance.now();
  const { count } = await findMatches(query, withoutResults(scope));
  return { milliseconds: performance.now() - start, count };
}

async function repeat<Result>(run: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  // The first run loads the columns.
  for (let done = 0; done <= RUNS; done++) results.push(await run());
  return results.slice(1);
}

const medianTime = (timings: Timing[]): number => median(timings.map(({ milliseconds }) => milliseconds));

export const suite: Suite = async function* (wanted) {
  const path = join(CACHE, 'peptides.gro');
  mkdirSync(CACHE, { recursive: true });
  if (wanted('series')) yield* await timeSeries(CACHE, pythonWithPeer());
  if (!Object.keys({ ...ROWS, ...OTHERS }).some(wanted)) return;
  if (!existsSync(path)) writeFileSync(path, solvatedPeptides());
  const scope = await openSystem(path);
  const peer = spawn(pythonWithPeer(), [join(import.meta.dirname, 'peer.py'), path], {
    stdio: ['pipe', 'pipe', 2],
  });
  const answers = createInterface(peer.stdout as NodeJS.ReadableStream)[Symbol.asyncIterator]();
  async function timePeer(selection: string): Promise<Timing> {
    peer.stdin?.write(`${selection}\n`);
    return JSON.parse((await answers.next()).value);
  }
  try {
    for (const [id, [query, ...selections]] of Object.entries(ROWS)) {
      if (!wanted(id)) continue;
      const runs = await repeat(async () => {
        const timings = [await timeOurs(query, scope)];
        for (const selection of selections) timings.push(await timePeer(selection));
        return timings;
      });
      const counts = runs.flat().map(({ count }) => count);
      // MDAnalysis holds float32 coordinates, so a few atoms at the very edge may differ.
      if (counts.some((count) => !(Math.abs(count / counts[0] - 1) < 1e-3)))
        throw new Error(`${id} gave ${counts}.`);
      const [ours, ...peers] = runs[0].map((_, place) => medianTime(runs.map((run) => run[place])));
      yield worst(peers.map((time) => compare(id, ours, time, 'MDAnalysis', 'ms')));
    }
  } finally {
    peer.kill();
  }
  for (const [id, query] of Object.entries(OTHERS)) {
    if (!wanted(id)) continue;
    const timings = await repeat(() => timeOurs(query, scope));
    if (timings.some(({ count }) => count === 0)) throw new Error(`${id} found nothing.`);
    yield figure(id, medianTime(timings), 'ms');
  }
};
