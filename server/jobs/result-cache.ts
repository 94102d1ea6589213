import { Recent } from '#shared/data/recent';

const CACHE_BYTES = 64 * 2 ** 20;

interface Pending {
  result: Promise<Uint8Array>;
  callers: number;
  halt: AbortController;
}

/** A lecture hall asks for the same picture or chart at once. It is worked out once, for as long as anyone waits. */
export class ResultCache {
  readonly #results = new Recent<string, Uint8Array>(CACHE_BYTES);
  readonly #pending = new Map<string, Pending>();

  async get(
    key: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<Uint8Array>,
  ): Promise<Uint8Array> {
    const known = this.#results.get(key);
    if (known) return known;
    signal.throwIfAborted();
    const pending = this.#pending.get(key) ?? this.#start(key, work);
    pending.callers++;
    signal.addEventListener('abort', () => {
      if (--pending.callers > 0 || this.#pending.get(key) !== pending) return;
      this.#pending.delete(key);
      pending.halt.abort(signal.reason);
    });
    return pending.result;
  }

  #start(key: string, work: (signal: AbortSignal) => Promise<Uint8Array>): Pending {
    const halt = new AbortController();
    const result = work(halt.signal)
      .then((bytes) => {
        this.#results.set(key, bytes, bytes.length + 1024);
        return bytes;
      })
      .finally(() => halt.signal.aborted || this.#pending.delete(key));
    const pending = { result, callers: 0, halt };
    this.#pending.set(key, pending);
    return pending;
  }
}
