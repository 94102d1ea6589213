import pRetry from 'p-retry';

/** Long enough to ride out a restart or a change of network. */
const RETRY_FOR_MS = 120_000;

/** Whether the same request may well work a moment later, unlike one that the server refused. */
export function isPassing(error: Error): boolean {
  return !('code' in error) || ['unreachable', 'unavailable', 'too-fast'].includes(String(error.code));
}

/** Repeats a request, which must be safe to repeat, while the server cannot be reached. */
export function retry<Result>(attempt: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 200,
    maxTimeout: 5000,
    maxRetryTime: RETRY_FOR_MS,
    randomize: true,
    signal,
    shouldRetry: ({ error }) => isPassing(error),
  });
}
