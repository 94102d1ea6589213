/** Runs a task at once when it has not run lately, and otherwise once, when the interval is up. */
export class Throttle {
  readonly #task: () => void;
  readonly #interval: () => number;
  #lastAt = Number.NEGATIVE_INFINITY;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #dueAt = 0;

  /** The interval is asked for each time, in milliseconds, so that it can follow the size of a room. */
  constructor(task: () => void, interval: () => number) {
    this.#task = task;
    this.#interval = interval;
  }

  request(): void {
    const dueAt = this.#lastAt + this.#interval();
    if (this.#timer !== undefined && this.#dueAt <= dueAt) return;
    this.cancel();
    const wait = dueAt - performance.now();
    this.#dueAt = dueAt;
    if (wait <= 0) this.#run();
    else this.#timer = setTimeout(() => this.#run(), wait);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #run(): void {
    this.#timer = undefined;
    this.#lastAt = performance.now();
    this.#task();
  }
}
