import { Piscina } from 'piscina';
import { builtPath } from '../dist.ts';
import { FairQueue } from './fair-queue.ts';

const MINUTE = 60_000;

/**
 * Each kind of work has its own threads, so that a small file or a live frame never waits for a large import.
 * A thread that has read a large file soon ends, which gives its memory back. A deadline counts from when
 * the job gets its thread.
 */
const LANES = {
  large: { threads: 2, idleTimeout: 1000, deadline: 360 * MINUTE },
  small: { threads: 3, idleTimeout: 10_000, deadline: 10 * MINUTE },
  live: { threads: 3, idleTimeout: 10_000, deadline: MINUTE },
  store: { threads: 3, idleTimeout: 10_000, deadline: 60 * MINUTE },
  pictures: { threads: 2, idleTimeout: 10_000, deadline: 5 * MINUTE },
  queries: { threads: 3, idleTimeout: 10_000, deadline: 5 * MINUTE },
  exports: { threads: 2, idleTimeout: 1000, deadline: 60 * MINUTE },
};

export type LaneName = keyof typeof LANES;

export interface Lane {
  pool: Piscina;
  queue: FairQueue;
  deadline: number;
}

/** Shared by the servers of a process. An idle thread does not keep the process alive. */
const lanes = new Map<LaneName, Lane>();

export function laneNamed(name: LaneName): Lane {
  const { threads, idleTimeout, deadline } = LANES[name];
  const lane = lanes.get(name) ?? {
    // The threads run built code, so a loader that the main thread was started with must stay out of them.
    pool: new Piscina({
      filename: jobFile('jobs/thread'),
      maxThreads: threads,
      minThreads: 0,
      idleTimeout,
      execArgv: [],
      recordTiming: false,
    }),
    queue: new FairQueue(threads),
    deadline,
  };
  lanes.set(name, lane);
  return lane;
}

export function jobFile(module: string): string {
  return builtPath(`server/${module}.js`);
}

/** Has a thread load a job's module ahead of the job, or keeps one from ending, unless the lane is at work. */
export function warmUp(module: string, lane: LaneName): void {
  const { pool } = laneNamed(lane);
  if (pool.threads.length > pool.idleThreads) return;
  pool.run({ file: jobFile(module), task: null }).catch(() => {});
}
