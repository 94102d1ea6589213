import type { MessagePort } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Problem } from '#shared/protocol/errors';

export interface JobProgress {
  /** From 0 to 1. */
  share: number;
  frames: number;
  /** The frames so far, once there is one. */
  manifest: string | null;
}

/** What a job in a worker thread may ask of the server, all within one room. */
export interface JobHost {
  readBlob(hash: string): Promise<Uint8Array>;
  writeBlob(bytes: Uint8Array): Promise<string>;
  /** A packed frame from the history of the job's live layer, or of the one named. */
  readLive(sequence: number, layer?: string): Promise<Uint8Array | undefined>;
  report(progress: Partial<JobProgress>): Promise<void>;
}

export type Outcome<Output> = { output: Output } | { problem: Problem };

/** The default export of a module that runs in a worker thread. A null task only loads it. */
export type Job<Input, Output> = (
  task: { input: Input; port: MessagePort } | null,
) => Promise<Outcome<Output> | null>;

export function callsOver<Remote extends object>(
  port: MessagePort,
  local: Record<string, unknown>,
): BirpcReturn<Remote> {
  return createBirpc<Remote>(local, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    timeout: -1,
  });
}

/** An error loses its class and code on the way out of a thread, so those that users should see go as values. */
function problemOf(error: Error & { code?: string }): Problem {
  const { name, code, message } = error;
  if (name === 'BallroomError') return { code: code as Problem['code'], message };
  if (code === 'newer-version') return { code: 'newer-data', message };
  if (name === 'PictureError') return { code: 'invalid', message };
  if (name === 'FormatError' || code === 'corrupt-data') return { code: 'unreadable', message };
  throw error;
}

export function defineJob<Input, Output>(
  run: (input: Input, host: JobHost) => Promise<Output>,
): Job<Input, Output> {
  return async (task) => {
    if (!task) return null;
    const { input, port } = task;
    const { readBlob, writeBlob, readLive, report } = callsOver<JobHost>(port, {});
    try {
      // Callers pass an abort signal on, which cannot cross threads.
      return {
        output: await run(input, { readBlob: (hash) => readBlob(hash), writeBlob, readLive, report }),
      };
    } catch (error) {
      return { problem: problemOf(error as Error) };
    }
  };
}
