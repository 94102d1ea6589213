/**
 * A map that forgets its least recently used entries once their sizes add up to more than `limit`. It is for code that the page
 * runs, where the server's `lru-cache`, with its timers, would be a twentieth of what a first picture waits for.
 */
export class Recent<Key, Value> {
  /** The least recently used first. */
  readonly #entries = new Map<Key, { value: Value; size: number }>();
  readonly #limit: number;
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** A value that is over the limit by itself is not kept, and pushes no other out. */
  set(key: Key, value: Value, size = 1): void {
    this.delete(key);
    if (size > this.#limit) return;
    this.#entries.set(key, { value, size });
    this.#total += size;
    while (this.#total > this.#limit) this.delete(this.#entries.keys().next().value as Key);
  }

  /** For a map of promises: the one that is kept, or else a new one. One that fails is forgotten. */
  load<Result>(this: Recent<Key, Promise<Result>>, key: Key, start: () => Promise<Result>): Promise<Result> {
    const known = this.get(key);
    if (known) return known;
    const loading = start();
    this.set(key, loading);
    loading.catch(() => this.delete(key));
    return loading;
  }

  delete(key: Key): void {
    this.#total -= this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
    this.#total = 0;
  }
}
