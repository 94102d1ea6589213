/** Milliseconds. Short at first for a blink in the connection, and bounded so that its return is soon noticed. */
const FIRST_WAIT = 500;
const LONGEST_WAIT = 8000;

export interface Retries {
  /** Says how things stand. While anything has failed, `retry` is called at growing intervals. */
  report(state: 'failed' | 'loading' | 'fine'): void;
}

export function createRetries(retry: () => void, signal: AbortSignal): Retries {
  let wait = FIRST_WAIT;
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener('abort', () => clearTimeout(timer));
  return {
    report(state) {
      if (state === 'fine') wait = FIRST_WAIT;
      if (state !== 'failed' || timer !== undefined) return;
      timer = setTimeout(() => {
        timer = undefined;
        wait = Math.min(LONGEST_WAIT, 2 * wait);
        retry();
      }, wait);
    },
  };
}
