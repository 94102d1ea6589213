import { MessageChannel } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { BallroomError, errorFrom } from '#shared/protocol/errors';
import { builtPath } from '../dist.ts';
import { callsOver, type Job, type JobHost, type Outcome } from './job.ts';

/**
 * Each lane has its own threads, so that a small file or a live frame never waits for a large import.
 * A thread that has read a large file ends at once, which gives its memory back.
 */
const LANES = {
  large: { maxThreads: 2, idleTimeout: 0 },
  small: { maxThreads: 2, idleTimeout: 10_000 },
  live: { maxThreads: 2, idleTimeout: 10_000 },
  pictures: { maxThreads: 2, idleTimeout: 10_000 },
  store: { maxThreads: 2, idleTimeout: 10_000 },
};
const MAX_WAITING = 200;

export type Lane = keyof typeof LANES;

export interface RunOptions {
  lane: Lane;
  host?: Partial<JobHost>;
  signal?: AbortSignal;
}

export type InputOf<Module> = Module extends Job<infer Input, unknown> ? Input : never;
export type OutputOf<Module> = Module extends Job<never, infer Output> ? Output : never;

/** Shared by the servers of a process. An idle thread does not keep the process alive. */
const pools = new Map<Lane, Piscina>();

function poolOf(lane: Lane): Piscina {
  // The threads run built code, so a loader that the main thread was started with must stay out of them.
  const pool =
    pools.get(lane) ?? new Piscina({ ...LANES[lane], minThreads: 0, execArgv: [], recordTiming: false });
  pools.set(lane, pool);
  return pool;
}

/** Has a thread load a job's module now, while the main thread is still loading its own. */
export function warmUp(module: string, lane: Lane): void {
  poolOf(lane)
    .run(null, { filename: builtPath(`server/${module}.js`) })
    .catch(() => {});
}

/** One server's jobs. */
export class Workers {
  readonly #running = new Set<AbortController>();

  /** Runs the job of a module, named by its path within server/. Aborting ends its thread. */
  async run<Module>(
    module: string,
    input: InputOf<Module>,
    { lane, host = {}, signal }: RunOptions,
  ): Promise<OutputOf<Module>> {
    const pool = poolOf(lane);
    if (pool.queueSize >= MAX_WAITING) {
      throw new BallroomError('too-fast', `${MAX_WAITING} jobs are waiting. Try again shortly.`);
    }
    const { port1: ours, port2: port } = new MessageChannel();
    const halt = new AbortController();
    this.#running.add(halt);
    const guarded = Object.entries(host).map(
      ([name, call]: [string, (...given: never[]) => Promise<unknown>]) => [
        name,
        (...given: never[]) => call(...given).catch((error) => halt.abort(error)),
      ],
    );
    callsOver(ours, Object.fromEntries(guarded));
    const stop = AbortSignal.any([halt.signal, signal ?? halt.signal]);
    try {
      const filename = builtPath(`server/${module}.js`);
      const outcome: Outcome<OutputOf<Module>> = await pool.run(
        { input, port },
        { filename, transferList: [port], signal: stop },
      );
      if ('problem' in outcome) throw errorFrom(outcome.problem);
      return outcome.output;
    } catch (error) {
      throw stop.aborted ? stop.reason : error;
    } finally {
      ours.close();
      this.#running.delete(halt);
    }
  }

  close(): void {
    for (const halt of this.#running)
      halt.abort(new BallroomError('unavailable', 'The server is shutting down.'));
  }
}
