import { createEmitter } from '#shared/async/emitter';
import { BallroomError } from '#shared/protocol/errors';
import type { Notice } from '#shared/protocol/notices';
import { LINK_NAMES, type LinkName, type RoomInfo, type RoomListing } from '#shared/protocol/rooms';
import { visibleDocument } from '#shared/room/answers';
import {
  type Change,
  createDocument,
  isEditor,
  ROLES,
  type Role,
  type RoomDocument,
} from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { failed } from '../storage-failure.ts';
import type { StoredRoom } from '../store/store.ts';
import { type Applied, parseOperation } from './commit.ts';
import type { Editor } from './decide.ts';
import { noRoom } from './ledger.ts';
import { hintEveryNode } from './relay.ts';
import { HostedRoom, linkReplaced, wrongSecret } from './room.ts';
import { linkOpenedBy, roomSecrets, secretsKnownTo } from './secrets.ts';
import type { Services } from './services.ts';
import { encodeState, initialState, loadState } from './state.ts';

const ROOM_ID = /^[0-9a-f]{16}$/;
const NOTICE_LIFETIME = 15 * 60_000;
/** Long enough for every node to hear that a notice was taken down. */
const TAKEDOWN_LIFETIME = 10_000;

export function shuttingDown(): BallroomError {
  return new BallroomError('unavailable', 'The server is shutting down.');
}

type Events = {
  deleted: string;
  /** A link of this open room has been replaced, on any node. */
  linksChanged: string;
  /** This node has added or removed a layer, or given it another manifest. */
  layerChanged: { room: string; layer: string; isNew: boolean };
};

/** All rooms, by id. Each is loaded when it is first needed, and leaves memory when it is not. */
export class Rooms {
  readonly #events = createEmitter<Events>();
  readonly on = this.#events.on;
  readonly #services: Services;
  readonly #open = new Map<string, Promise<HostedRoom>>();
  #closed = false;

  constructor(services: Services) {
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

  /** Calls back when a secret stops opening its room, which may already be so. Returns the way to stop listening. */
  onReplaced(id: string, secret: string, listener: (reason: BallroomError) => void): () => void {
    const check = (): void =>
      void this.linkOf(id, secret).catch(({ code }) => code === 'unauthorised' && listener(linkReplaced()));
    // A node hears of what other nodes do to a room, its deletion included, only while it has the room open.
    const keepOpen = (): void => void this.open(id).then(check, check);
    const keeping = setInterval(keepOpen, this.#services.limits.idleTime / 2).unref();
    const stop = this.on('linksChanged', (room) => room === id && check());
    keepOpen();
    return () => {
      clearInterval(keeping);
      stop();
    };
  }

  /** Use the room at once, and do not keep it. */
  async open(id: string): Promise<HostedRoom> {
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
    return visibleDocument((await this.#current(id)).ledger.state.document);
  }

  /** The same as JSON, in pieces that all who ask share. */
  async documentText(id: string): Promise<Buffer[]> {
    const { text, ledger } = await this.#current(id);
    return text.piecesOf(ledger.state.document);
  }

  /** What the holder of a link may know of the room. */
  async describe(id: string, role: Role): Promise<Omit<RoomInfo, 'publicBase'>> {
    const { secrets, ledger } = await this.open(id);
    return { id, name: ledger.state.document.settings.name, role, secrets: secretsKnownTo(role, secrets) };
  }

  /** Edits as the server, or with the rights of an `editor`. A function is given the latest document, under the room's lock. */
  async commit(
    id: string,
    changes: Change[] | ((document: RoomDocument) => Change[]),
    editor?: Editor,
  ): Promise<void> {
    const { ledger } = await this.open(id);
    return ledger.commit((document) => {
      const wanted = typeof changes === 'function' ? changes(document) : changes;
      // Memory must hold what the log will give back.
      return parseOperation({ changes: JSON.parse(JSON.stringify(wanted)) });
    }, editor);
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

  /** Gives the link a new secret, and disconnects the holders of the old one. They also know the weaker links. */
  async replaceLink(id: string, name: LinkName, { weaker = false } = {}): Promise<void> {
    // Whoever loses the edit link is to write no more, and they know the comment link.
    const least: LinkName[] = name === 'edit' ? ['edit', 'comment'] : [name];
    const names = weaker ? LINK_NAMES.slice(LINK_NAMES.indexOf(name)) : least;
    const room = await this.open(id);
    const { store } = this.#services;
    const write = (): Promise<void> =>
      store.transact(id, async (log, head) => {
        if (!head) throw noRoom();
        for (const each of names) head.generations[each]++;
        await log.saveGenerations(head.generations);
      });
    await store.urgently(write).catch(failed);
    this.#services.log.info({ room: id, links: names }, 'link replaced');
    room.relay?.hint();
    await room.ledger.refresh();
    const lost = ROLES.filter((role) => isEditor(role) && names.includes(role));
    // The ledger has logged a failure, and the presenter's time then runs out as usual.
    if (lost.length > 0) await room.presenterTimeout.afterReplacing(lost).catch(() => {});
  }

  /** Works on a full disk too, and frees the room's space before it resolves. */
  async delete(id: string): Promise<void> {
    const { store, bus, blobs, log } = this.#services;
    await store.deletions.mark(id).catch(failed);
    log.info({ room: id }, 'room deleted');
    hintEveryNode(bus, id);
    const room = await this.#open.get(id)?.catch(() => undefined);
    if (room) room.close(noRoom());
    else this.#events.emit('deleted', id);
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

  async #current(id: string): Promise<HostedRoom> {
    const room = await this.open(id);
    if (room.relay) await room.ledger.refresh().catch(() => {});
    return room;
  }

  #tellOfLayers(room: string, applied: readonly Applied[]): void {
    for (const { before, after } of applied.filter(({ before, after }) => before.layers !== after.layers)) {
      for (const layer in { ...before.layers, ...after.layers }) {
        if (before.layers[layer]?.manifest === after.layers[layer]?.manifest) continue;
        this.#events.emit('layerChanged', { room, layer, isNew: !before.layers[layer] });
      }
    }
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

  async #load(id: string): Promise<HostedRoom> {
    if (!ROOM_ID.test(id)) throw noRoom();
    const log = this.#services.store.log(id);
    const head = await log.head();
    const loaded = head && (await loadState(log));
    if (!loaded) throw noRoom();
    const room = new HostedRoom(id, { ...loaded, generations: head.generations }, this.#services, {
      committed: (applied) => this.#tellOfLayers(id, applied),
      linksChanged: () => this.#events.emit('linksChanged', id),
      closed: (reason) => {
        this.#open.delete(id);
        if (reason.code === 'no-room') this.#events.emit('deleted', id);
      },
    });
    await room.relay?.greeted;
    return room;
  }

  #listing({ generations, logBytes, ...room }: StoredRoom): RoomListing {
    return { ...room, secrets: roomSecrets(this.#services.store.key, room.id, generations) };
  }
}
