import type { LiveNotice } from '#shared/protocol/notices';
import { getValue, setValue, withLock } from '../bus/values.ts';
import type { ServerContext } from '../rooms/context.ts';
import { nearestEntry } from './history.ts';
import { noticeOf, type Part, STREAM_LIFETIME, type Stream } from './stream.ts';

function hasParts(stream: Stream | undefined): stream is Stream & { base: object } {
  return Boolean(stream?.base && stream.entries.length > 0);
}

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

  /** The bus may have lost its values or gone back to older ones, so the journal says which parts wait. */
  async read(): Promise<Stream | undefined> {
    const { bus, store } = this.#context;
    const known = await getValue<Stream>(bus, this.key);
    if (known && !known.base) return known;
    return (await store.journal.read<Stream>(this.room, this.id)) ?? (hasParts(known) ? undefined : known);
  }

  /** Changes the stream, one change at a time, and tells the room. Undefined ends it. */
  update<Next extends Stream | undefined>(change: (stream?: Stream) => Next | Promise<Next>): Promise<Next> {
    const { bus, rooms, store } = this.#context;
    return withLock(bus, `${this.key}:lock`, async () => {
      const before = await this.read();
      const next = await change(before);
      if (next === before) return next;
      if (hasParts(next)) await store.journal.write(this.room, this.id, next);
      else if (hasParts(before)) await store.journal.remove(this.room, this.id);
      const which: Pick<LiveNotice, 'kind' | 'layer'> = { kind: 'live', layer: this.id };
      await (next ? setValue(bus, this.key, next, STREAM_LIFETIME) : bus.delete(this.key));
      await (next
        ? rooms.publishNotice(this.room, noticeOf(this.id, next), STREAM_LIFETIME)
        : rooms.clearNotice(this.room, which));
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
  async keep({ base, newest }: Stream, bytes: Uint8Array, balls: number): Promise<Part> {
    const entry = { sequence: newest + 1, at: Date.now(), bytes: bytes.length, balls };
    if (base) return { ...entry, hash: (await this.#context.blobs.write(this.room, bytes)).hash };
    await this.#context.bus.set(this.#frameKey(entry.sequence), bytes, STREAM_LIFETIME);
    return entry;
  }

  bytesOf({ sequence, hash }: Pick<Part, 'sequence' | 'hash'>): Promise<Uint8Array | undefined> {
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

  #frameKey(sequence: number): string {
    return `${this.key}:${sequence}`;
  }
}
