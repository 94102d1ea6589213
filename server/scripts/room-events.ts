import { defer } from '#shared/async/deferred';
import type { ReadBlob } from '#shared/data/dataset';
import type { BallroomError } from '#shared/protocol/errors';
import { type Hello, PROTOCOL_VERSION } from '#shared/protocol/messages';
import { SCRIPT_AUTHOR } from '#shared/protocol/queries';
import { visibleDocument } from '#shared/room/answers';
import { frameReached } from '#shared/room/capture';
import { differences, reuseEqual } from '#shared/room/differences';
import type { RoomDocument } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { longestLayer } from '#shared/sdk/current-sight';
import type { ServerContext } from '../rooms/context.ts';
import type { Guest, HostedRoom } from '../rooms/room.ts';
import type { Seat } from '../rooms/seat.ts';

/** Milliseconds between two looks at a room that plays. */
const PLAYBACK_INTERVAL = 33;

/** An audience may all listen, so what is worked out for one stream is kept for the others. */
const editEvents = new WeakMap<RoomDocument, WeakMap<RoomDocument, Buffer | undefined>>();
const frameCounts = new WeakMap<RoomDocument['layers'], Promise<number>>();

function eventOf(name: 'edit' | 'frame' | 'beat' | 'error', data: unknown): Buffer {
  return Buffer.from(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
}

/** An unseen seat in the room, which keeps it open and hears of each change and of its own end. */
class Watcher implements Guest {
  role: Guest['role'] = 'view';
  generation = 0;
  readonly viewer = SCRIPT_AUTHOR.viewer;
  readonly client = randomId(16);
  seat: Seat | undefined;
  ending: BallroomError | undefined;
  #news = defer();

  async join(room: HostedRoom, secret: string): Promise<void> {
    const { name, colour } = SCRIPT_AUTHOR;
    const hello: Hello = {
      type: 'hello',
      version: PROTOCOL_VERSION,
      room: room.id,
      secret,
      client: this.client,
      identity: this.client,
      since: null,
      unseen: true,
      profile: { name, colour, following: null, preview: null },
    };
    await room.join(hello, this);
  }

  enter(role: Guest['role'], generation: number, takeSeat: () => Seat): void {
    this.role = role;
    this.generation = generation;
    this.seat = takeSeat();
  }

  send(): void {
    this.#news.resolve();
  }

  sendPieces(): void {}

  offer(): void {}

  end(reason: BallroomError): void {
    this.ending = reason;
    this.send();
  }

  /** Resolves once there has been news since the last call, or after so many milliseconds. */
  async wait(most: number): Promise<void> {
    const timer = setTimeout(() => this.send(), most);
    await this.#news.promise;
    clearTimeout(timer);
    this.#news = defer();
  }
}

/** The part of a document that differs, with null for a record that is gone. */
function changedPart(before: RoomDocument, after: RoomDocument): object {
  const part: Record<string, object> = before.settings === after.settings ? {} : { settings: after.settings };
  for (const { collection, id, after: record = null } of differences(before, after))
    part[collection] = Object.assign(part[collection] ?? {}, { [id]: record });
  return part;
}

/** Undefined if nothing differs that anyone may know. */
function editEvent(before: RoomDocument, after: RoomDocument): Buffer | undefined {
  const known = editEvents.get(after) ?? new WeakMap();
  editEvents.set(after, known);
  if (!known.has(before)) {
    const told = visibleDocument(before);
    const current = reuseEqual(told, visibleDocument(after));
    known.set(before, current === told ? undefined : eventOf('edit', changedPart(told, current)));
  }
  return known.get(before);
}

function frameCountOf(document: RoomDocument, readBlob: ReadBlob): Promise<number> {
  const count = frameCounts.get(document.layers) ?? longestLayer(document, readBlob);
  frameCounts.set(document.layers, count);
  return count;
}

/**
 * As server-sent events: the document, then what changes in it and the frame on show. Each is made when it is
 * asked for, from the room as it then is, so a slow reader gets several edits as one and nothing piles up.
 */
export async function* roomEvents(
  { rooms, blobs, limits }: ServerContext,
  access: { room: string; secret: string },
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const room = await rooms.open(access.room);
  const watcher = new Watcher();
  await watcher.join(room, access.secret);
  signal.addEventListener('abort', () => watcher.end(signal.reason));
  try {
    let told = room.ledger.state.document;
    yield* [Buffer.from('event: document\ndata: '), ...room.text.piecesOf(told), Buffer.from('\n\n')];
    let frame: number | undefined;
    let beatAt = performance.now();
    while (!watcher.ending && !signal.aborted) {
      const before = told;
      told = room.ledger.state.document;
      const edit = told !== before && editEvent(before, told);
      if (edit) yield edit;
      const reached = frameReached(told, await frameCountOf(told, blobs.of(room.id).readBlob), Date.now());
      if (reached !== frame) yield eventOf('frame', { frame: reached });
      frame = reached;
      if (performance.now() - beatAt >= limits.beatInterval / 2) {
        beatAt = performance.now();
        yield eventOf('beat', {});
      }
      await watcher.wait(told.settings.playback.rate === 0 ? limits.beatInterval : PLAYBACK_INTERVAL);
    }
    if (watcher.ending) yield eventOf('error', watcher.ending);
  } finally {
    watcher.seat?.leave();
  }
}
