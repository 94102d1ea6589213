/** What a write that waits costs beside its bytes. */
const HOLD_BYTES = 256;

/** A connection whose other end may be slow to read, or to finish what it sends. */
export interface Holder {
  /** Cuts it off. */
  drop(): void;
}

interface Hold {
  holder: Holder;
  name: unknown;
}

/**
 * The memory that a node spends on waiting for its clients. Bytes that several of them wait for count once.
 * Past the limit, whoever has kept bytes waiting the longest is dropped.
 */
export class Backlog {
  bytes = 0;
  readonly #limit: number;
  /** The oldest first. */
  readonly #holds = new Set<Hold>();
  readonly #holdsOf = new WeakMap<Holder, Set<Hold>>();
  readonly #sharers = new Map<unknown, { bytes: Uint8Array; count: number }>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The bytes that wait under a name, for another holder to share. */
  find(name: string): Uint8Array | undefined {
    return this.#sharers.get(name)?.bytes;
  }

  /** Gives the way to say that the bytes wait no longer. */
  hold(holder: Holder, bytes: Uint8Array, name: unknown = bytes): () => void {
    const hold = { holder, name };
    const shared = this.#sharers.get(name) ?? { bytes, count: 0 };
    this.#holds.add(hold);
    this.#holdsOf.set(holder, (this.#holdsOf.get(holder) ?? new Set()).add(hold));
    this.#sharers.set(name, shared);
    this.bytes += HOLD_BYTES + (++shared.count === 1 ? bytes.length : 0);
    for (const oldest of this.#holds) {
      // One message that is larger than the limit can still be sent, alone.
      if (this.bytes <= this.#limit || oldest === hold) break;
      this.releaseAll(oldest.holder);
      oldest.holder.drop();
    }
    return () => this.#release(hold);
  }

  releaseAll(holder: Holder): void {
    for (const hold of this.#holdsOf.get(holder) ?? []) this.#release(hold);
  }

  #release(hold: Hold): void {
    const shared = this.#sharers.get(hold.name);
    if (!shared || !this.#holds.delete(hold)) return;
    this.#holdsOf.get(hold.holder)?.delete(hold);
    this.bytes -= HOLD_BYTES + (--shared.count === 0 ? shared.bytes.length : 0);
    if (shared.count === 0) this.#sharers.delete(hold.name);
  }
}
