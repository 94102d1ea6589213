import type { Steps } from '#shared/async/steps';

export interface Slicing {
  /** Ends a slice before its time is up. */
  isFull?(): boolean;
  /** What is waited for between slices. */
  pause?(): Promise<void>;
}

const MILLISECONDS_PER_SLICE = 6;

/** Lets waiting input and messages run. Unlike a timer, it is never delayed by 4 ms. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Runs steps to their end, and lets other tasks in every few milliseconds. Null if aborted meanwhile. */
export async function runInSlices<Result>(
  steps: Steps<Result>,
  signal: AbortSignal,
  { isFull, pause = nextTask }: Slicing = {},
): Promise<Result | null> {
  while (!signal.aborted) {
    const end = performance.now() + MILLISECONDS_PER_SLICE;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < end && !isFull?.());
    await pause();
  }
  return null;
}
