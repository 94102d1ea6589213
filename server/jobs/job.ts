import type { MessagePort } from 'node:worker_threads';
import { callsOver } from '#shared/async/rpc';
import type { Problem } from '#shared/protocol/errors';

export interface JobProgress {
  /** From 0 to 1. */
  share: number;
  frames: number;
  /** The frames so far, once there is one. */
  manifest: string | null;
}

/** What most jobs ask of the server, all within one room. A job may name a host of its own instead. */
export interface JobHost {
  readBlob(hash: string): Promise<Uint8Array>;
  writeBlob(bytes: Uint8Array): Promise<string>;
  /** A packed frame from the history of the job's live layer, or of the one named. */
  readLive(sequence: number, layer?: string): Promise<Uint8Array | undefined>;
  report(progress: Partial<JobProgress>): Promise<void>;
}

export type Outcome<Output> = { output: Output } | { problem: Problem };

export interface Task<Input, Host> {
  input: Input;
  port: MessagePort;
  /** The functions that the server offers over the port. */
  calls: (keyof Host & string)[];
}

/** The default export of a module that runs in a worker thread. A null task only loads it. */
export type Job<Input, Output, Host = JobHost> = (
  task: Task<Input, Host> | null,
) => Promise<Outcome<Output> | null>;

/** An error loses its class and code on the way out of a thread, so those that users should see go as values. */
function problemOf(error: Error & { code?: string }): Problem {
  const { name, code, message } = error;
  if (name === 'BallroomError') return { code: code as Problem['code'], message };
  if (code === 'newer-version') return { code: 'newer-data', message };
  if (name === 'PictureError') return { code: 'invalid', message };
  if (name === 'FormatError' || code === 'corrupt-data') return { code: 'unreadable', message };
  throw error;
}

function hostOf<Host>({ port, calls }: Task<unknown, Host>): Host {
  const server = callsOver<Record<string, (...given: unknown[]) => unknown>>(port);
  // A signal cannot cross threads, and none is needed: a job is ended with its thread.
  const call = (name: string, given: unknown[]): unknown =>
    server[name](...given.filter((value) => !(value instanceof AbortSignal)));
  return Object.fromEntries(calls.map((name) => [name, (...given: unknown[]) => call(name, given)])) as Host;
}

export function defineJob<Input, Output, Host = JobHost>(
  run: (input: Input, host: Host) => Promise<Output>,
): Job<Input, Output, Host> {
  return async (task) => {
    if (!task) return null;
    try {
      return { output: await run(task.input, hostOf(task)) };
    } catch (error) {
      return { problem: problemOf(error as Error) };
    }
  };
}
