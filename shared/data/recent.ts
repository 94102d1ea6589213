/**
 * A map that forgets its least recently used entries once their sizes add up to more than `limit`, and each entry once
 * it has been set for `lifetime` milliseconds. A library for this would be a twentieth of the page's first script.
 */
export class Recent<Key, Value> {
  /** The least recently used first. */
  readonly #entries = new Map<Key, { value: Value; size: number; timer?: ReturnType<typeof setTimeout> }>();
  readonly #limit: number;
  readonly #lifetime: number | undefined;
  #total = 0;

  constructor(limit: number, lifetime?: number) {
    this.#limit = limit;
    this.#lifetime = lifetime;
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  /** A value that is over the limit by itself is not kept, and pushes no other out. */
  set(key: Key, value: Value, size = 1, lifetime = this.#lifetime): void {
    this.delete(key);
    if (size > this.#limit) return;
    const timer = lifetime === undefined ? undefined : setTimeout(() => this.delete(key), lifetime);
    // In Node, the wait must not keep the process alive.
    (timer as { unref?(): void } | undefined)?.unref?.();
    this.#entries.set(key, { value, size, timer });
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

  values(): Value[] {
    return [...this.#entries.values()].map(({ value }) => value);
  }

  delete(key: Key): void {
    const entry = this.#entries.get(key);
    clearTimeout(entry?.timer);
    this.#total -= entry?.size ?? 0;
    this.#entries.delete(key);
  }

  clear(): void {
    for (const key of this.#entries.keys()) this.delete(key);
  }
}
