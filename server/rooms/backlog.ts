/** What a write that waits costs beside its bytes. */
const HOLD_BYTES = 256;

/** A connection whose other end may be slow to read, or to finish what it sends. */
export interface Holder {
  /** Cuts it off. */
  drop(): void;
}

interface Hold {
  holder: Holder;
  bytes: Uint8Array;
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
  readonly #sharers = new Map<Uint8Array, number>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Gives the way to say that the bytes wait no longer. */
  hold(holder: Holder, bytes: Uint8Array): () => void {
    const hold = { holder, bytes };
    const sharers = this.#sharers.get(bytes) ?? 0;
    this.#holds.add(hold);
    this.#holdsOf.set(holder, (this.#holdsOf.get(holder) ?? new Set()).add(hold));
    this.#sharers.set(bytes, sharers + 1);
    this.bytes += HOLD_BYTES + (sharers === 0 ? bytes.length : 0);
    for (const oldest of this.#holds) {
      if (this.bytes <= this.#limit) break;
      this.releaseAll(oldest.holder);
      oldest.holder.drop();
    }
    return () => this.#release(hold);
  }

  releaseAll(holder: Holder): void {
    for (const hold of this.#holdsOf.get(holder) ?? []) this.#release(hold);
  }

  #release(hold: Hold): void {
    if (!this.#holds.delete(hold)) return;
    const { holder, bytes } = hold;
    const others = (this.#sharers.get(bytes) ?? 0) - 1;
    this.#holdsOf.get(holder)?.delete(hold);
    if (others > 0) this.#sharers.set(bytes, others);
    else this.#sharers.delete(bytes);
    this.bytes -= HOLD_BYTES + (others === 0 ? bytes.length : 0);
  }
}
