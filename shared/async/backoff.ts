export const FIRST_WAIT = 250;
export const LONGEST_WAIT = 8000;

/** How long to wait after some failures in a row. The jitter keeps a crowd from coming back all at once. */
export function backoff(failures: number): number {
  return Math.min(LONGEST_WAIT, FIRST_WAIT * 2 ** failures) * (0.2 + 0.8 * Math.random());
}
