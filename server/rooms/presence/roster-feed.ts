import { dequal } from 'dequal/lite';
import { Throttle } from '#shared/async/throttle';
import type { Listing, RosterUpdate } from '#shared/protocol/messages';
import { type Packet, type Peer, packet } from '../peer.ts';
import { type Census, SMALL_ROOM } from './census.ts';
import type { Member } from './member.ts';
import { MotionFeed } from './motion-feed.ts';

/** What every viewer on this node has been told about who is on show, and how they move. */
export class RosterFeed {
  readonly #peers: ReadonlySet<Peer>;
  readonly #feed = new MotionFeed((bytes, onlyMover) => this.#broadcast({ bytes, binary: true }, onlyMover));
  /** A count alone can wait, the longer the more viewers there are to tell. */
  readonly #recount = new Throttle(
    () => this.#tell([], []),
    () => (this.#count <= SMALL_ROOM ? 0 : Math.min(5000, 2 * this.#peers.size)),
  );
  #listings = new Map<string, Listing>();
  #count = 0;
  /** Kept for a crowd that joins at once. */
  #whole: string | undefined;

  constructor(peers: ReadonlySet<Peer>) {
    this.#peers = peers;
  }

  /** The whole roster as JSON, from which the next updates and frames go on. */
  whole(count = this.#count): string {
    this.#whole ??= JSON.stringify([...this.#listings.values()].map((listing) => this.#withTrack(listing)));
    return `"count":${count},"gone":null,"put":${this.#whole}`;
  }

  isShown(id: string): boolean {
    return this.#listings.has(id);
  }

  isTracked(id: string): boolean {
    return this.#feed.slotOf(id) !== undefined;
  }

  moved(member: Member): void {
    this.#feed.moved(member);
  }

  show({ shown, count }: Census): void {
    const intervals = new Map<Member, number>();
    for (const [member, { interval }] of shown) if (interval) intervals.set(member, interval);
    this.#feed.assign(intervals);
    const old = this.#listings;
    const put: Listing[] = [];
    this.#listings = new Map();
    for (const [{ id, role, profile }, { lag }] of shown) {
      const listing = { id, role, ...profile, slot: this.#feed.slotOf(id)?.number ?? null, lag };
      this.#listings.set(id, listing);
      if (dequal(listing, old.get(id))) continue;
      put.push(listing.slot === old.get(id)?.slot ? listing : this.#withTrack(listing));
    }
    const gone = [...old.keys()].filter((id) => !this.#listings.has(id));
    const recounted = count !== this.#count;
    this.#count = count;
    if (put.length + gone.length > 0) this.#tell(put, gone);
    else if (recounted) this.#recount.request();
  }

  close(): void {
    this.#feed.flush();
    this.#recount.cancel();
  }

  #withTrack(listing: Listing): Listing {
    return { ...listing, track: this.#feed.slotOf(listing.id)?.track };
  }

  #tell(put: RosterUpdate['put'], gone: string[]): void {
    this.#recount.cancel();
    this.#broadcast(packet({ type: 'roster', count: this.#count, put, gone }));
  }

  #broadcast(message: Packet, except?: string): void {
    this.#whole = undefined;
    for (const peer of this.#peers) if (peer.viewer !== except) peer.offer(message);
  }
}
