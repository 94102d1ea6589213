import { backoff } from '#shared/async/backoff';
import type { Services } from '../rooms/services.ts';
import type { LiveLayer } from './live-layer.ts';

/** Each try may write a whole layer, so they lie further apart than those of a request. */
const BACKOFF_SCALE = 8;
const BUSY_DELAY = 100;
/** No later try can mend these. */
const FINAL_ERRORS = ['no-room', 'not-found', 'lost'];

/** `sequence` was the newest when the timer was set. Without it, whatever the layer has is stored. */
type Store = (layer: LiveLayer, sequence?: number) => Promise<void>;

/** Stores each live layer a while after the last frame that this node took for it. */
export class StoreTimers {
  readonly #store: Store;
  readonly #log: Services['log'];
  readonly #waiting = new Map<string, { layer: LiveLayer; timer: NodeJS.Timeout }>();
  readonly #storing = new Map<string, Promise<void>>();

  constructor(store: Store, log: Services['log']) {
    this.#store = store;
    this.#log = log;
  }

  /** Takes the place of the layer's earlier timer. */
  set(layer: LiveLayer, sequence: number, delay: number, failures = 0): void {
    clearTimeout(this.#waiting.get(layer.key)?.timer);
    const timer = setTimeout(() => this.#fire(layer, sequence, failures), delay).unref();
    this.#waiting.set(layer.key, { layer, timer });
  }

  has({ key }: LiveLayer): boolean {
    return this.#waiting.has(key);
  }

  /** Stores all that waits, at once. */
  async close(): Promise<void> {
    const waiting = [...this.#waiting.values()];
    for (const { timer } of waiting) clearTimeout(timer);
    await Promise.allSettled([...this.#storing.values(), ...waiting.map(({ layer }) => this.#store(layer))]);
  }

  #fire(layer: LiveLayer, sequence: number, failures: number): void {
    if (this.#storing.has(layer.key)) {
      this.set(layer, sequence, BUSY_DELAY, failures);
      return;
    }
    this.#waiting.delete(layer.key);
    const storing = this.#store(layer, sequence).catch((err) => {
      if (err.code !== 'no-room') this.#log.error({ room: layer.room, err }, 'live frame not stored');
      if (!FINAL_ERRORS.includes(err.code) && !this.has(layer))
        this.set(layer, sequence, BACKOFF_SCALE * backoff(failures), failures + 1);
    });
    this.#storing.set(
      layer.key,
      storing.finally(() => this.#storing.delete(layer.key)),
    );
  }
}
