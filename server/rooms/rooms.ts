import { EventEmitter } from 'node:events';
import { BallroomError } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import type { LinkName, RoomListing } from '#shared/protocol/rooms';
import { visibleDocument } from '#shared/room/answers';
import { type Change, createDocument, type RoomDocument } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { failed } from '../store/failure.ts';
import type { StoredRoom } from '../store/store.ts';
import { parseOperation } from './commit.ts';
import { noRoom } from './ledger.ts';
import { hintEveryNode } from './relay.ts';
import { Room, wrongSecret } from './room.ts';
import { linkOpenedBy, roomSecrets } from './secrets.ts';
import type { Services } from './services.ts';
import { encodeState, initialState, loadState } from './state.ts';

const ROOM_ID = /^[0-9a-f]{16}$/;
const NOTICE_LIFETIME = 15 * 60_000;
/** Long enough for every node to hear that a notice was taken down. */
const TAKEDOWN_LIFETIME = 10_000;

export function shuttingDown(): BallroomError {
  return new BallroomError('unavailable', 'The server is shutting down.');
}

/** All rooms, by id. Each is loaded when it is first needed, and leaves memory when it is not. */
export class Rooms extends EventEmitter<{ deleted: [room: string] }> {
  readonly #services: Services;
  readonly #open = new Map<string, Promise<Room>>();
  #closed = false;

  constructor(services: Services) {
    super();
    this.#services = services;
  }

  get openCount(): number {
    return this.#open.size;
  }

  /** `source` is any text that stands for what the room is made from, by which `list` finds it again. */
  async create({ name, source }: { name: string; source?: string }): Promise<RoomListing> {
    const state = encodeState(initialState(createDocument(name)));
    const room = await this.#services.store.createRoom(randomId(), name, state, source).catch(failed);
    this.#services.log.info({ room: room.id }, 'room created');
    return this.#listing(room);
  }

  /** The last edited first. */
  async list({ source, sizes }: { source?: string; sizes?: boolean } = {}): Promise<RoomListing[]> {
    const { store, blobs } = this.#services;
    const listings: RoomListing[] = [];
    for (const room of await store.listRooms(source).catch(failed)) {
      const size = sizes && { bytes: room.logBytes + (await blobs.size(room.id)) };
      listings.push({ ...this.#listing(room), ...size });
    }
    return listings;
  }

  /** The link that a secret belongs to. It reads no log, so that a room whose log is damaged can be deleted. */
  async linkOf(id: string, secret: string): Promise<LinkName> {
    const room = await this.#open.get(id)?.catch(() => undefined);
    if (room) return room.linkOf(secret);
    const { store } = this.#services;
    const head = ROOM_ID.test(id) && (await store.log(id).head().catch(failed));
    if (!head) throw noRoom();
    const link = linkOpenedBy(secret, roomSecrets(store.key, id, head.generations));
    if (!link) throw wrongSecret();
    return link;
  }

  /** Use the room at once, and do not keep it. */
  async open(id: string): Promise<Room> {
    if (this.#closed) throw shuttingDown();
    const opening = this.#open.get(id) ?? this.#load(id);
    this.#open.set(id, opening);
    const room = await opening.catch((cause) => {
      if (this.#open.get(id) === opening) this.#open.delete(id);
      return failed(cause);
    });
    room.touch();
    return room;
  }

  /** The document as anyone in the room may know it. Without the database it is the last that this node saw. */
  async document(id: string): Promise<RoomDocument> {
    const { relay, ledger } = await this.open(id);
    if (relay) await ledger.refresh().catch(() => {});
    return visibleDocument(ledger.state.document);
  }

  /** Edits as the server. A function is given the latest document, under the room's lock. */
  async commit(id: string, changes: Change[] | ((document: RoomDocument) => Change[])): Promise<void> {
    const { ledger } = await this.open(id);
    return new Promise((resolve, reject) =>
      ledger.propose({
        sender: null,
        n: 0,
        operation: (document) => {
          const wanted = typeof changes === 'function' ? changes(document) : changes;
          // Memory must hold what the log will give back.
          return parseOperation({ changes: JSON.parse(JSON.stringify(wanted)) });
        },
        settle: (failure) => (failure ? reject(failure) : resolve()),
      }),
    );
  }

  async notices(id: string): Promise<Notice[]> {
    return (await this.open(id)).board.notices;
  }

  /** It lasts until it is replaced or cleared, its lifetime is up, or this node is gone. Never fails. */
  publishNotice(id: string, notice: Notice, lifetime = NOTICE_LIFETIME): Promise<void> {
    return this.#post(id, notice, notice, lifetime);
  }

  clearNotice(id: string, which: Pick<Notice, 'kind' | 'layer'>): Promise<void> {
    return this.#post(id, which, null, TAKEDOWN_LIFETIME);
  }

  /** Gives the link a new secret, and disconnects the holders of the old one. */
  async replaceLink(id: string, name: LinkName): Promise<void> {
    const room = await this.open(id);
    const { store } = this.#services;
    const write = (): Promise<void> =>
      store.transact(id, async (log, head) => {
        if (!head) throw noRoom();
        await log.saveGenerations({ ...head.generations, [name]: head.generations[name] + 1 });
      });
    await store.urgently(write).catch(failed);
    this.#services.log.info({ room: id, link: name }, 'link replaced');
    room.relay?.hint();
    await room.ledger.refresh();
  }

  /** Works on a full disk too, and frees the room's space before it resolves. */
  async delete(id: string): Promise<void> {
    const { store, bus, blobs, log } = this.#services;
    await store.deletions.mark(id).catch(failed);
    log.info({ room: id }, 'room deleted');
    hintEveryNode(bus, id);
    const room = await this.#open.get(id)?.catch(() => undefined);
    if (room) room.close(noRoom());
    else this.emit('deleted', id);
    await blobs.storage
      .removeRoom(id)
      .catch((err) => log.error({ room: id, err }, 'blobs left for collection'));
    await this.finishDeletions();
  }

  /** Also takes up what a full disk or a crash cut short. Never fails. */
  finishDeletions(): Promise<void> {
    const { store, log } = this.#services;
    return store.deletions.finish().catch((err) => log.error({ err }, 'log left for collection'));
  }

  /** Stores the edits that wait, then disconnects everyone. */
  async close(): Promise<void> {
    this.#closed = true;
    const closing = [...this.#open.values()].map(async (opening) => {
      const room = await opening;
      await room.ledger.drain();
      room.close(shuttingDown());
    });
    await Promise.allSettled(closing);
  }

  async #post(
    id: string,
    { kind, layer }: Pick<Notice, 'kind' | 'layer'>,
    notice: Notice | null,
    lifetime: number,
  ): Promise<void> {
    const room = await this.open(id).catch(() => undefined);
    const posting = room?.board.post(`${kind}/${layer}`, notice, lifetime);
    if (posting) room?.relay?.posted(posting);
  }

  async #load(id: string): Promise<Room> {
    if (!ROOM_ID.test(id)) throw noRoom();
    const log = this.#services.store.log(id);
    const head = await log.head();
    const loaded = head && (await loadState(log));
    if (!loaded) throw noRoom();
    const room = new Room(id, { ...loaded, generations: head.generations }, this.#services, (reason) => {
      this.#open.delete(id);
      if (reason.code === 'no-room') this.emit('deleted', id);
    });
    await room.relay?.greeted;
    return room;
  }

  #listing({ generations, logBytes, ...room }: StoredRoom): RoomListing {
    return { ...room, secrets: roomSecrets(this.#services.store.key, room.id, generations) };
  }
}
