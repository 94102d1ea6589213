import { MessageChannel } from 'node:worker_threads';
import { callsOver, moving } from '#shared/async/rpc';
import { BallroomError, errorFrom } from '#shared/protocol/errors';
import type { Blobs } from '../blobs/blobs.ts';
import type { Job, JobHost, Outcome } from './job.ts';
import { jobFile, type LaneName, laneNamed } from './lanes.ts';

export interface RunOptions<Host = JobHost> {
  room: string;
  lane: LaneName;
  /** What the job may call. Without them, `readBlob` reads the room's blobs and `report` does nothing. */
  host?: Partial<Host>;
  /** Aborts when the caller has left. */
  signal?: AbortSignal;
  /** Milliseconds, in place of the lane's. */
  deadline?: number;
}

/** The types that a job's module was defined with. */
type TypesOf<Module> =
  Module extends Job<infer Input, infer Output, infer Host>
    ? { input: Input; output: Output; host: Host }
    : never;

type HostCall = (...given: unknown[]) => Promise<unknown>;

/**
 * Bytes that are left behind as garbage make this thread collect its whole heap every few hundred chunks. Small ones
 * lie in Node's shared pool, and must stay.
 */
function handOver(bytes: Uint8Array): Uint8Array {
  return bytes.buffer.byteLength > Buffer.poolSize ? moving(bytes, [bytes.buffer as ArrayBuffer]) : bytes;
}

function overdue(deadline: number): BallroomError {
  return new BallroomError('too-slow', `The work was stopped at its limit of ${deadline / 1000} s.`);
}

/** One server's long work, in worker threads. A job ends with its caller, its room, its deadline or the server. */
export class Jobs {
  readonly #blobs: Blobs;
  /** The room of each job that runs or waits, by what ends the job. */
  readonly #rooms = new Map<AbortController, string>();

  constructor(blobs: Blobs) {
    this.#blobs = blobs;
  }

  /** Runs the job of a module, named by its path within server/. */
  async run<Module>(
    module: string,
    input: TypesOf<Module>['input'],
    options: RunOptions<TypesOf<Module>['host']>,
  ): Promise<TypesOf<Module>['output']> {
    const { room, signal } = options;
    const lane = laneNamed(options.lane);
    const { deadline = lane.deadline } = options;
    const halt = new AbortController();
    const stop = signal ? AbortSignal.any([halt.signal, signal]) : halt.signal;
    const readBlob = async (hash: string): Promise<Uint8Array> =>
      handOver(await this.#blobs.read(room, hash));
    const host = { readBlob, report: async () => {}, ...options.host };
    // A failure on this side ends the job, and reaches the caller with its class and code.
    const guarded = Object.entries(host as Record<string, HostCall>).map(([name, call]) => [
      name,
      (...given: unknown[]) => call(...given).catch((error) => halt.abort(error)),
    ]);

    async function work(): Promise<Outcome<TypesOf<Module>['output']>> {
      const { port1: ours, port2: port } = new MessageChannel();
      callsOver(ours, Object.fromEntries(guarded));
      const timer = setTimeout(() => halt.abort(overdue(deadline)), deadline);
      try {
        const task = { input, port, calls: Object.keys(host) };
        return await lane.pool.run({ file: jobFile(module), task }, { transferList: [port], signal: stop });
      } finally {
        clearTimeout(timer);
        ours.close();
      }
    }

    this.#rooms.set(halt, room);
    try {
      const outcome = await lane.queue.run(room, stop, work);
      if ('problem' in outcome) throw errorFrom(outcome.problem);
      return outcome.output;
    } catch (error) {
      throw stop.aborted ? stop.reason : error;
    } finally {
      this.#rooms.delete(halt);
    }
  }

  /** Ends the jobs of one room, or of all. */
  end(reason: BallroomError, room?: string): void {
    for (const [halt, itsRoom] of this.#rooms) if (room === undefined || room === itsRoom) halt.abort(reason);
  }
}
