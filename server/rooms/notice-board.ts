import { Throttle } from '#shared/async/throttle';
import type { Notice } from '#shared/protocol/notices';
import { type Peer, packet } from './peer.ts';

/** A notice as nodes pass it on. A null notice takes the last one down. */
export interface Posting {
  key: string;
  notice: Notice | null;
  at: number;
}

interface Pinned extends Posting {
  /** Posted on this node, which then keeps it alive on the others. */
  own: boolean;
  expiry: NodeJS.Timeout;
}

/** A room's notices. The newest of each kind for a layer wins, on whichever node it was posted. */
export class NoticeBoard {
  readonly #pinned = new Map<string, Pinned>();
  readonly #broadcast: Throttle;

  constructor(peers: ReadonlySet<Peer>) {
    const send = (): void => {
      const message = packet({ type: 'notices', notices: this.notices });
      for (const peer of peers) peer.offer(message);
    };
    this.#broadcast = new Throttle(send, () => peers.size / 10);
  }

  get notices(): Notice[] {
    return [...this.#pinned.values()].flatMap(({ notice }) => notice ?? []);
  }

  get own(): Posting[] {
    return [...this.#pinned.values()]
      .filter(({ own }) => own)
      .map(({ key, notice, at }) => ({ key, notice, at }));
  }

  /** Posts here, later than what it replaces even if that came from a node whose clock is ahead. */
  post(key: string, notice: Notice | null, lifetime: number): Posting {
    const posting = { key, notice, at: Math.max(Date.now(), (this.#pinned.get(key)?.at ?? 0) + 0.01) };
    this.#pin(posting, true, lifetime);
    return posting;
  }

  hear(posting: Posting, lifetime: number): void {
    const pinned = this.#pinned.get(posting.key);
    if (!pinned || posting.at > pinned.at) this.#pin(posting, false, lifetime);
    else if (posting.at === pinned.at && !pinned.own) pinned.expiry.refresh();
  }

  close(): void {
    for (const { expiry } of this.#pinned.values()) clearTimeout(expiry);
    this.#broadcast.cancel();
  }

  #pin(posting: Posting, own: boolean, lifetime: number): void {
    const { key, notice } = posting;
    const old = this.#pinned.get(key);
    clearTimeout(old?.expiry);
    const expiry = setTimeout(() => {
      this.#pinned.delete(key);
      if (notice) this.#broadcast.request();
    }, lifetime).unref();
    this.#pinned.set(key, { ...posting, own, expiry });
    if (notice || old?.notice) this.#broadcast.request();
  }
}
