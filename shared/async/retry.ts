import pRetry from 'p-retry';
import { FIRST_WAIT, LONGEST_WAIT } from './backoff.ts';

/** What is worth another attempt, and for how long. */
export interface Patience {
  isPassing(error: Error): boolean;
  retries?: number;
  /** Milliseconds from the start of the first attempt. */
  maxRetryTime?: number;
}

/** Whether the same request may well work a moment later, unlike one that the server refused. */
export function isPassing(error: Error): boolean {
  return !('code' in error) || ['unreachable', 'unavailable', 'too-fast'].includes(String(error.code));
}

/** Long enough to ride out a restart or a change of network. */
const WITH_A_SERVER: Patience = { isPassing, maxRetryTime: 120_000 };

/** Repeats what is safe to repeat while it fails in passing, after waits that double, with jitter. */
export function retry<Result>(
  attempt: () => Promise<Result>,
  signal?: AbortSignal,
  { isPassing, retries = Infinity, maxRetryTime }: Patience = WITH_A_SERVER,
): Promise<Result> {
  const waits = { minTimeout: FIRST_WAIT / 2, maxTimeout: LONGEST_WAIT, randomize: true };
  return pRetry(attempt, {
    ...waits,
    retries,
    maxRetryTime,
    signal,
    shouldRetry: ({ error }) => isPassing(error),
  });
}
