/**
 * A map that forgets its least recently used entries once their sizes add up to more than `limit`. The server's
 * `lru-cache` would be a twentieth of the script that a first picture waits for.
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

  delete(key: Key): void {
    this.#total -= this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
    this.#total = 0;
  }
}
