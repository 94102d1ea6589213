import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from '../suite.ts';
import { type Child, startChild } from './calls.ts';
import { type Contender, INTERVAL, type Workload } from './contender.ts';
import type { LoadFunctions } from './load-process.ts';
import type { ServerFunctions } from './server-process.ts';

const WARM_UP = 2000;
const WINDOW = 1500;
const WINDOWS = 3;
/** For a new follower's camera to reach its leader's rate. */
const SETTLING = 700;

export type Motion = Awaited<ReturnType<LoadFunctions['watch']>> & { cores: number; bytesAViewer: number };

export async function withServer<Result>(
  contender: Contender,
  workload: Workload,
  equalRates: boolean,
  work: (addresses: string[], server: Child<ServerFunctions>) => Promise<Result>,
): Promise<Result> {
  const data = await mkdtemp(join(tmpdir(), 'ballroom-bench-'));
  const server = startChild<ServerFunctions>('server-process.ts', 0, { BENCH_DATA: data });
  try {
    return await work(await server.call('serve', contender, workload, equalRates), server);
  } finally {
    await server.stop();
    await rm(data, { recursive: true, force: true });
  }
}

function withLoad<Result>(
  contender: Contender,
  workload: Workload,
  equalRates: boolean,
  work: (addresses: string[], server: Child<ServerFunctions>, load: Child<LoadFunctions>) => Promise<Result>,
): Promise<Result> {
  return withServer(contender, workload, equalRates, async (addresses, server) => {
    const load = startChild<LoadFunctions>('load-process.ts', 1);
    try {
      await load.call('open', contender, addresses, workload);
      return await work(addresses, server, load);
    } finally {
      await load.stop();
    }
  });
}

export function timeJoins(
  contender: Contender,
  workload: Workload,
): Promise<{ time: number; kilobytes: number }> {
  return withLoad(contender, workload, false, async (addresses, server, load) => {
    const before = await server.call('memory');
    const time = await load.call('fill', addresses);
    return { time, kilobytes: ((await server.call('memory')) - before) / 1000 / (workload.viewers - 1) };
  });
}

function mediansOf<Figures extends Record<string, number>>(windows: Figures[]): Figures {
  const medians = Object.keys(windows[0]).map((name) => [name, median(windows.map((each) => each[name]))]);
  return Object.fromEntries(medians);
}

/** Where all move, nobody follows. So one starts to once the costs are measured, while the others move on. */
async function timeFollowing(load: Child<LoadFunctions>): Promise<Pick<Motion, 'lag' | 'stray'>> {
  await load.call('follow');
  await load.call('watch', SETTLING);
  const { lag, stray } = await load.call('watch', WINDOW);
  return { lag, stray };
}

/** The median of each measure over a few windows. */
export function timeMotion(contender: Contender, workload: Workload, equalRates: boolean): Promise<Motion> {
  return withLoad(contender, workload, equalRates, async (addresses, server, load) => {
    await load.call('fill', addresses);
    await load.call('start');
    await load.call('watch', WARM_UP);
    const windows: Motion[] = [];
    while (windows.length < WINDOWS) {
      const before = await server.call('usage');
      const seen = await load.call('watch', WINDOW);
      const after = await server.call('usage');
      // A load that could not keep up asked for less, so the server's work is scaled to the full rate.
      const scale = equalRates ? 1000 / INTERVAL / Math.max(seen.movesASecond, seen.updatesASecond) : 1;
      const rate = (name: 'cpu' | 'bytes'): number =>
        (scale * (after[name] - before[name])) / (after.seconds - before.seconds);
      windows.push({
        ...seen,
        cores: rate('cpu'),
        bytesAViewer: rate('bytes') / workload.rooms / workload.viewers,
      });
    }
    return { ...mediansOf(windows), ...(!equalRates && workload.movers > 1 && (await timeFollowing(load))) };
  });
}
