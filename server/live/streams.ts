import type { Frame } from '#shared/data/frame';
import { openDataset } from '#shared/data/open-dataset';
import { summarisePositions } from '#shared/data/summary';
import { boxCentre } from '#shared/projection/box';
import { BallroomError } from '#shared/protocol/errors';
import type { LiveMode } from '#shared/protocol/live';
import { createLayer } from '#shared/room/document';
import { setLayerData } from '#shared/room/layer-names';
import { grouped, MAX_BALLS } from '../formats/limits.ts';
import type { Written } from '../imports/write-frames.ts';
import type { JobHost } from '../jobs/job.ts';
import type { ServerContext } from '../rooms/context.ts';
import { nearestEntry } from './history.ts';
import { LiveLayer } from './live-layer.ts';
import type StoreJob from './store-job.ts';
import type { StoreInput } from './store-job.ts';
import { addEntry, isDue, markStored, type Stream, startStream, storeDelay, waitingBalls } from './stream.ts';

const RETRY_STORE = 30_000;
const BUSY_WAIT = 100;

export interface Arrival {
  mode: LiveMode;
  /** For the layer, if it is new. */
  name: string;
  bytes: Uint8Array;
  frame: Frame;
  /** The same for each try of one request. */
  request?: string;
}

/** Takes live frames, and stores the last when a script flushes or falls silent. */
export class Streams {
  readonly #context: ServerContext;
  /** The layers to which this node added last, as far as it knows. */
  readonly #unstored = new Map<string, { layer: LiveLayer; timer: NodeJS.Timeout }>();
  readonly #storing = new Map<string, Promise<void>>();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  async receive(layer: LiveLayer, arrival: Arrival): Promise<void> {
    if (await this.#add(layer, arrival)) return;
    await layer.whileStoring(async () => {
      if (!(await this.#add(layer, arrival))) await this.#start(layer, arrival);
    });
  }

  /** Stores what the stream has so far. */
  flush(layer: LiveLayer): Promise<void> {
    return layer.whileStoring(() => this.#store(layer));
  }

  /** Forgets the stream, and gives the layer other data before a frame can start it again. */
  end(layer: LiveLayer, replace?: () => Promise<void>): Promise<void> {
    return layer.whileStoring(async () => {
      await replace?.();
      await layer.update(() => undefined);
    });
  }

  async hold(layer: LiveLayer, sequence: number | null): Promise<void> {
    await layer.update((stream) => {
      if (!stream || stream.base)
        throw new BallroomError('not-found', 'This layer has no recent frames to hold.');
      if (sequence === null) return { ...stream, held: null };
      const held = nearestEntry(stream.entries, sequence)?.sequence ?? null;
      return { ...stream, held, heldAs: Math.min(sequence, stream.newest) };
    });
  }

  /** Stores the parts that were waiting when the server was killed. */
  async recover(): Promise<void> {
    for (const { room, layer: id } of await this.#context.store.journal.list()) {
      const layer = new LiveLayer(this.#context, room, id);
      const stream = await layer.read();
      if (stream && !this.#unstored.has(layer.key)) this.#storeAfter(0, layer, stream.newest);
    }
  }

  async close(): Promise<void> {
    const unstored = [...this.#unstored.values()];
    for (const { timer } of unstored) clearTimeout(timer);
    await Promise.allSettled([...this.#storing.values(), ...unstored.map(({ layer }) => this.flush(layer))]);
  }

  /** False when there is no stream of this mode to add to. */
  async #add(layer: LiveLayer, { mode, bytes, frame, request }: Arrival): Promise<boolean> {
    const { layers } = await this.#context.rooms.document(layer.room);
    let added = false;
    await layer.update(async (stream) => {
      if (!stream || !Object.hasOwn(layers, layer.id) || (stream.base !== null) !== (mode === 'append'))
        return stream;
      // The layer has had other data since this stream was last stored.
      if (stream.base && stream.entries.length === 0 && stream.base.manifest !== layers[layer.id].manifest)
        return stream;
      added = true;
      if (request && stream.requests.includes(request)) return stream;
      if (stream.base && stream.base.balls + waitingBalls(stream) + frame.x.length > MAX_BALLS) {
        throw new BallroomError(
          'too-large',
          `A layer holds up to ${grouped(MAX_BALLS)} balls. Append to another.`,
        );
      }
      const next = addEntry(stream, await layer.keep(stream, bytes, frame.x.length), request);
      this.#storeAfter(storeDelay(stream, next), layer, next.newest);
      return next;
    });
    return added;
  }

  async #start(layer: LiveLayer, arrival: Arrival): Promise<void> {
    const { rooms } = this.#context;
    const { mode, name, bytes, frame, request } = arrival;
    if (Object.hasOwn((await rooms.document(layer.room)).layers, layer.id)) {
      if (mode === 'append') await this.#store(layer);
      const base = mode === 'append' ? await this.#baseOf(layer) : null;
      await layer.update(() => startStream(base, Date.now()));
      await this.#add(layer, arrival);
      return;
    }
    const { manifest, balls } = await this.#write(layer, { sequences: [0] }, async () => bytes);
    // Each viewer would otherwise turn the layer about the first frame that they happened to see.
    const fresh = {
      ...createLayer(name, manifest, Date.now()),
      pivot: boxCentre(summarisePositions(frame).core),
    };
    await rooms.commit(layer.room, (document) => [setLayerData(document, layer.id, fresh)]);
    await layer.update(async () => {
      const stream = startStream(mode === 'append' ? { manifest, balls } : null, Date.now());
      if (stream.base) return { ...stream, requests: request ? [request] : [] };
      const entry = await layer.keep(stream, bytes, balls);
      return { ...addEntry(stream, entry, request), stored: entry.sequence };
    });
  }

  async #baseOf({ room, id }: LiveLayer): Promise<Stream['base']> {
    const { manifest, name } = (await this.#context.rooms.document(room)).layers[id];
    const dataset = await openDataset(manifest, this.#context.blobs.of(room).readBlob);
    if (dataset.frameCount > 1) {
      throw new BallroomError('conflict', `"${name}" is a trajectory, so balls cannot be appended to it.`);
    }
    return { manifest, balls: (await dataset.frame(0)).count };
  }

  #write({ room }: LiveLayer, input: StoreInput, readLive: JobHost['readLive']): Promise<Written> {
    const host = { ...this.#context.blobs.of(room), readLive };
    return this.#context.jobs.run<typeof StoreJob>('live/store-job', input, { room, lane: 'store', host });
  }

  async #store(layer: LiveLayer): Promise<void> {
    const stream = await layer.read();
    if (!stream || stream.stored === stream.newest) return;
    const entries = stream.base ? stream.entries : stream.entries.slice(-1);
    // The newest frame may leave the history before a thread is free.
    const newest = stream.base ? undefined : await layer.frame(stream.newest);
    const { manifest, balls } = await this.#write(
      layer,
      { sequences: [...entries.keys()], addTo: stream.base?.manifest },
      async (index) => newest ?? layer.bytesOf(entries[index]),
    );
    await this.#context.rooms.commit(layer.room, [
      { type: 'patch', collection: 'layers', id: layer.id, fields: { manifest } },
    ]);
    await layer.update(
      (latest) => latest && markStored(latest, stream.newest, { manifest, balls }, Date.now()),
    );
  }

  /** A newer frame, on this node or another, sets a timer of its own. */
  #storeAfter(delay: number, layer: LiveLayer, sequence: number): void {
    const { key } = layer;
    const storeIfLast = (): Promise<void> =>
      layer.whileStoring(async () => {
        const stream = await layer.read();
        if (stream && (stream.newest === sequence || isDue(stream))) await this.#store(layer);
      });
    const timer = setTimeout(() => {
      if (this.#storing.has(key)) return this.#storeAfter(BUSY_WAIT, layer, sequence);
      this.#unstored.delete(key);
      const storing = storeIfLast().catch((err) => {
        if (err.code === 'no-room') return this.end(layer).catch(() => {});
        this.#context.log.error({ room: layer.room, err }, 'live frame not stored');
        if (err.code !== 'not-found' && !this.#unstored.has(key))
          this.#storeAfter(RETRY_STORE, layer, sequence);
      });
      this.#storing.set(
        key,
        storing.finally(() => this.#storing.delete(key)),
      );
    }, delay).unref();
    clearTimeout(this.#unstored.get(key)?.timer);
    this.#unstored.set(key, { layer, timer });
  }
}
