import { ignorable } from './deferred.ts';
import type { Steps } from './steps.ts';

/** Milliseconds of work after which input and drawing get their turn. */
const SLICE = 8;

/** All the long work of a thread shares one slice, so that ten tasks hold it no longer than one. */
let slice: { startedAt: number; over: Promise<void> } | undefined;

/** Unlike a timer, a message is not delayed by 4 ms, or by a second in a hidden tab. */
function startSlice(): NonNullable<typeof slice> {
  const { port1, port2 } = new MessageChannel();
  const over = new Promise<void>((resolve) => {
    port1.addEventListener('message', () => {
      port1.close();
      slice = undefined;
      resolve();
    });
  });
  port1.start();
  port2.postMessage(null);
  return { startedAt: performance.now(), over };
}

/** Runs a short piece of work: at once, or in a later task if this one has had its share of the thread. */
export async function inTurn<Result>(work: () => Result, signal?: AbortSignal): Promise<Result> {
  while (slice && performance.now() - slice.startedAt > SLICE) await slice.over;
  signal?.throwIfAborted();
  slice ??= startSlice();
  return work();
}

/** Runs steps to their end, or throws the signal's reason. What `afterStep` gives is waited for. */
export async function inTurns<Result>(
  steps: Steps<Result>,
  signal?: AbortSignal,
  afterStep?: () => unknown,
): Promise<Result> {
  for (;;) {
    const step = await inTurn(() => steps.next(), signal);
    if (step.done) return step.value;
    await afterStep?.();
  }
}

/** Chunks that load while an earlier one is worked on. Browsers open six connections to a server. */
const LOOK_AHEAD = 4;

/** The results of `load` for 0 up to `count`, in order, with only a few under way at once. */
export async function* inOrder<Result>(
  count: number,
  load: (index: number) => Promise<Result>,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  for (let index = 0; index < count; index++) {
    while (started.length < Math.min(LOOK_AHEAD, count - index)) {
      // A failure is reported when its turn comes, or never if the reader has left by then.
      started.push(ignorable(load(index + started.length)));
    }
    yield await started.splice(0, 1)[0];
  }
}

export async function allInOrder<Result>(
  count: number,
  load: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const result of inOrder(count, load)) results.push(result);
  return results;
}
