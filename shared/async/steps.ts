/** Long work that pauses every few milliseconds, so that its thread can answer input or drop it. */
export type Steps<Result = void> = Generator<void, Result>;

/** Runs it to the end with no pause. */
export function complete<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
