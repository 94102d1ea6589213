import type { FrameArrival } from '#shared/protocol/live';
import type { Layer } from '#shared/room/records';
import { getValue, setValue, withLock } from '../bus/values.ts';
import type { ServerContext } from '../rooms/context.ts';
import { nearestEntry } from './history.ts';
import {
  hasLostFrames,
  isStored,
  noticeOf,
  STREAM_LIFETIME,
  type Stream,
  type StreamEntry,
} from './stream.ts';

/**
 * What must outlive the bus: an accumulating layer's parts and request ids, and of pushed frames the fact that
 * some are not stored, so that their loss is known.
 */
function journalEntryOf(stream: Stream | undefined): Stream | undefined {
  if (!stream || stream.base) return stream;
  return isStored(stream) ? undefined : { ...stream, entries: [], requests: [], hold: null };
}

/** Whether the journal already says that pushed frames wait, and nothing else has changed that it holds. */
function wasAlreadyWaiting(before: Stream | undefined, next: Stream): before is Stream {
  return !next.base && before?.manifests === next.manifests && before?.stored !== before?.newest;
}

const secondOf = ({ newestAt }: Stream): number => Math.floor(newestAt / 1000);

/** Where one live layer's stream and frames are kept, for every node alike. */
export class LiveLayer {
  readonly room: string;
  readonly id: string;
  readonly key: string;
  readonly #context: ServerContext;

  constructor(context: ServerContext, room: string, id: string) {
    this.#context = context;
    this.room = room;
    this.id = id;
    this.key = `live:${room}:${id}`;
  }

  /** The layer in the room's document. */
  async record(): Promise<Layer | undefined> {
    return (await this.#context.rooms.document(this.room)).layers[this.id];
  }

  /** The bus may have lost its values or gone back to older ones, so the journal says which parts wait. */
  async read(): Promise<Stream | undefined> {
    const known = await getValue<Stream>(this.#context.bus, this.key);
    return known && !known.base ? known : this.readJournal();
  }

  readJournal(): Promise<Stream | undefined> {
    return this.#context.store.journal.read<Stream>(this.room, this.id);
  }

  /** Changes the stream, one change at a time, and tells the room. Undefined ends it. */
  update<Next extends Stream | undefined>(change: (stream?: Stream) => Next | Promise<Next>): Promise<Next> {
    const { bus, rooms } = this.#context;
    return withLock(bus, `${this.key}:lock`, async () => {
      const before = await this.read();
      const next = await change(before);
      if (next === before) return next;
      await this.#writeJournal(before, next);
      if (next && !hasLostFrames(next)) {
        await setValue(bus, this.key, next, STREAM_LIFETIME);
        await rooms.publishNotice(this.room, noticeOf(this.id, next), STREAM_LIFETIME);
      } else {
        await bus.delete(this.key);
        await rooms.clearNotice(this.room, { kind: 'live', layer: this.id });
      }
      const kept = new Set(next?.entries.map(({ sequence }) => sequence));
      const gone = before?.entries.filter(({ sequence, hash }) => !hash && !kept.has(sequence)) ?? [];
      await Promise.all(gone.map(({ sequence }) => bus.delete(this.#frameKey(sequence))));
      return next;
    });
  }

  /** Runs a task that sets the layer's manifest, while no other does. Frames keep arriving meanwhile. */
  whileStoring<Result>(task: () => Promise<Result>): Promise<Result> {
    return withLock(this.#context.bus, `${this.key}:storing`, task);
  }

  /** Keeps a packed frame as the next of a stream. */
  async keep({ base, newest }: Stream, bytes: Uint8Array, balls: number): Promise<StreamEntry> {
    const entry = { sequence: newest + 1, at: Date.now(), bytes: bytes.length, balls };
    if (base) return { ...entry, hash: (await this.#context.blobs.write(this.room, bytes)).hash };
    await this.#context.bus.set(this.#frameKey(entry.sequence), bytes, STREAM_LIFETIME);
    return entry;
  }

  bytesOf({ sequence, hash }: Pick<StreamEntry, 'sequence' | 'hash'>): Promise<Uint8Array | undefined> {
    return hash ? this.#context.blobs.read(this.room, hash) : this.#context.bus.get(this.#frameKey(sequence));
  }

  /** A part, or a frame; in place of a frame that has left the history, the nearest that has not. */
  async frame(sequence: number): Promise<Uint8Array | undefined> {
    const exact = await this.bytesOf({ sequence });
    if (exact) return exact;
    // Every viewer asks, and the bus is good enough for them.
    const stream = (await getValue<Stream>(this.#context.bus, this.key)) ?? (await this.read());
    if (!stream) return undefined;
    const { base, entries } = stream;
    const entry = base ? entries.find((part) => part.sequence === sequence) : nearestEntry(entries, sequence);
    return entry && this.bytesOf(entry);
  }

  async arrivals(): Promise<FrameArrival[]> {
    return (await this.read())?.entries.map(({ sequence, at }) => ({ sequence, at })) ?? [];
  }

  async #writeJournal(before: Stream | undefined, next: Stream | undefined): Promise<void> {
    const { journal } = this.#context.store;
    const entry = journalEntryOf(next);
    if (!entry) {
      if (journalEntryOf(before)) await journal.remove(this.room, this.id);
    } else if (!wasAlreadyWaiting(before, entry)) {
      await journal.write(this.room, this.id, entry);
    } else if (secondOf(before) !== secondOf(entry)) {
      // This shows up a Redis that has restarted from an old snapshot. Frames need not stop for want of it.
      await journal.write(this.room, this.id, entry).catch(() => {});
    }
  }

  #frameKey(sequence: number): string {
    return `${this.key}:${sequence}`;
  }
}
