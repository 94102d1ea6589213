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

const MILLISECONDS_PER_TASK = 6;

/** Runs steps to their end, and lets other tasks in every few milliseconds. Null if aborted meanwhile. */
export async function runInTasks<Result>(
  steps: Iterator<void, Result>,
  signal: AbortSignal,
): Promise<Result | null> {
  while (!signal.aborted) {
    const end = performance.now() + MILLISECONDS_PER_TASK;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < end);
    await nextTask();
  }
  return null;
}
