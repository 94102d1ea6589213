import { setFlagsFromString } from 'node:v8';
import { openDataset } from '#shared/chunks/open-dataset';
import { summarisePositions } from '#shared/data/summary';
import { boxCentre } from '#shared/projection/box';
import { BallroomError } from '#shared/protocol/errors';
import { createLayer } from '#shared/room/document';
import { setLayerData } from '#shared/room/layer-names';
import type { Layer } from '#shared/room/records';
import { grouped, MAX_STILL_BALLS } from '../formats/limits.ts';
import type { ServerContext } from '../rooms/context.ts';
import type { Arrival } from './arrival.ts';
import { HistoryBudget } from './history-budget.ts';
import { LiveLayer } from './live-layer.ts';
import { storeStream, writeChunks } from './store-stream.ts';
import { StoreTimers } from './store-timers.ts';
import {
  addEntry,
  belongsTo,
  hasLostFrames,
  holdAt,
  isDue,
  isOver,
  isStored,
  STREAM_LIFETIME,
  type Stream,
  shrinkTo,
  startStream,
  storeDelay,
  waitingBalls,
} from './stream.ts';

/**
 * V8 counts frames against the heap's limit, but sets that limit by how fast objects are made, which is slow. It would
 * collect the whole heap every few frames. By itself it chooses from 10 to 300%.
 */
const ROOM_FOR_FRAMES = '--heap-growing-percent=200';

/** Takes live frames, and stores the last when a script flushes or falls silent. */
export class Streams {
  readonly #context: ServerContext;
  readonly #timers: StoreTimers;
  readonly #budget: HistoryBudget;

  constructor(context: ServerContext) {
    const { rooms, limits, log } = context;
    this.#context = context;
    this.#timers = new StoreTimers((layer, sequence) => this.flush(layer, sequence), log);
    this.#budget = new HistoryBudget(limits.liveBytes);
    // Should these fail, the stream belongs to no layer, and goes with the next frame or its lifetime.
    const ignore = (): void => {};
    rooms.on('layerChanged', ({ room, layer, isNew }) => {
      this.#followLayer(new LiveLayer(context, room, layer), isNew).catch(ignore);
    });
    rooms.on('deleted', (room) => {
      for (const layer of this.#budget.layersOf(room)) this.end(layer).catch(ignore);
    });
  }

  async receive(layer: LiveLayer, arrival: Arrival): Promise<void> {
    if (arrival.mode === 'push' && this.#budget.mustWait(layer.room)) {
      const remedy = "Return this room's frozen layers to live, or push to fewer layers.";
      throw new BallroomError('too-fast', `The server's memory for live frames is full. ${remedy}`);
    }
    if (!(await this.#add(layer, arrival))) {
      await layer.whileStoring(async () => {
        if (!(await this.#add(layer, arrival))) await this.#start(layer, arrival);
      });
    }
    await this.#keepToBudget();
  }

  /** Stores what the stream has so far, or throws. With a sequence number, only if no frame has come since. */
  async flush(layer: LiveLayer, sequence?: number): Promise<void> {
    await layer.whileStoring(async () => {
      const stream = sequence === undefined ? undefined : await layer.read();
      // A newer frame, on this node or another, has a timer of its own.
      if (stream && stream.newest !== sequence && !isDue(stream)) return;
      await storeStream(this.#context, layer);
      await this.#endIfOver(layer);
    });
    await this.#keepToBudget();
  }

  /** Forgets the stream, and gives the layer other data before a frame can start it again. */
  end(layer: LiveLayer, replace?: () => Promise<void>): Promise<void> {
    return layer.whileStoring(async () => {
      await replace?.();
      await this.#update(layer, () => undefined);
    });
  }

  async hold(layer: LiveLayer, sequence: number | null): Promise<void> {
    await this.#update(layer, (stream) => {
      if (stream && !stream.base && !hasLostFrames(stream)) return holdAt(stream, sequence);
      throw new BallroomError('not-found', 'This layer has no recent frames to hold.');
    });
  }

  /** Stores what was waiting when the server was killed. */
  async recover(): Promise<void> {
    for (const { room, layer: id } of await this.#context.store.journal.list()) {
      const layer = new LiveLayer(this.#context, room, id);
      const stream = await layer.read();
      if (!stream || isStored(stream) || this.#timers.has(layer)) continue;
      // Only its script can make up for a lost frame, and is told so when it flushes.
      const isLost = hasLostFrames(stream) && stream.stored !== stream.newest;
      if (!isLost) this.#timers.set(layer, stream.newest, 0);
    }
  }

  close(): Promise<void> {
    return this.#timers.close();
  }

  async #update(layer: LiveLayer, change: Parameters<LiveLayer['update']>[0]): Promise<void> {
    await layer.update(async (stream) => {
      const next = await change(stream);
      this.#budget.note(layer, next);
      return next;
    });
  }

  /** Call it within `whileStoring`. */
  async #endIfOver(layer: LiveLayer): Promise<void> {
    const record = await layer.record();
    await this.#update(layer, (stream) => {
      if (!stream || isOver(stream, record, Date.now())) return undefined;
      if (!record) this.#timers.set(layer, stream.newest, STREAM_LIFETIME);
      return stream;
    });
  }

  /** The one way in which a stream learns that its layer was removed, brought back or given other data. */
  async #followLayer(layer: LiveLayer, isNew: boolean): Promise<void> {
    const stream = await layer.read();
    if (!stream) return;
    await layer.whileStoring(() => this.#endIfOver(layer));
    if (isNew && !isStored(stream)) this.#timers.set(layer, stream.newest, 0);
  }

  async #keepToBudget(): Promise<void> {
    for (let cut = this.#budget.nextCut(); cut; cut = this.#budget.nextCut()) {
      const { layer, bytes } = cut;
      await this.#update(layer, (stream) => stream && shrinkTo(stream, bytes));
    }
  }

  /** False when there is no stream of this mode to add to. `starting` takes the place of the layer's stream. */
  async #add(
    layer: LiveLayer,
    { mode, bytes, frame, request }: Arrival,
    starting?: Stream,
  ): Promise<boolean> {
    const record = await layer.record();
    let added = false;
    await this.#update(layer, async (known) => {
      const goesOn = belongsTo(known, record) && !hasLostFrames(known) && !known.base === (mode === 'push');
      const stream = starting ?? (goesOn ? known : undefined);
      if (!stream) return known;
      added = true;
      if (request && stream.requests.includes(request)) return stream;
      if (stream.base && stream.base.balls + waitingBalls(stream) + frame.x.length > MAX_STILL_BALLS) {
        throw new BallroomError(
          'too-large',
          `A layer holds up to ${grouped(MAX_STILL_BALLS)} balls. Append to another.`,
        );
      }
      const next = addEntry(stream, await layer.keep(stream, bytes, frame.x.length), request);
      this.#timers.set(layer, next.newest, storeDelay(stream, next));
      return next;
    });
    return added;
  }

  async #start(layer: LiveLayer, arrival: Arrival): Promise<void> {
    const appends = arrival.mode === 'append';
    if (appends) await storeStream(this.#context, layer);
    else if (this.#context.ownsProcess) setFlagsFromString(ROOM_FOR_FRAMES);
    const record = await layer.record();
    if (!record) return this.#createLayer(layer, arrival);
    const base = appends ? await this.#baseOf(layer, record) : null;
    await this.#add(layer, arrival, startStream(record.manifest, base, Date.now()));
  }

  /** The stream comes before the layer, so that no layer holds a part whose request is not remembered. */
  async #createLayer(layer: LiveLayer, { mode, name, bytes, frame, request }: Arrival): Promise<void> {
    const { manifest, balls } = await writeChunks(this.#context, layer, bytes);
    await this.#update(layer, async () => {
      const stream = startStream(manifest, mode === 'append' ? { manifest, balls } : null, Date.now());
      if (stream.base) return { ...stream, requests: request ? [request] : [] };
      const entry = await layer.keep(stream, bytes, balls);
      return { ...addEntry(stream, entry, request), stored: entry.sequence };
    });
    // Each viewer would otherwise turn the layer about the first frame that they happened to see.
    const pivot = boxCentre(summarisePositions(frame).core);
    const fresh = { ...createLayer(name, manifest, Date.now()), pivot };
    await this.#context.rooms.commit(layer.room, (document) => [setLayerData(document, layer.id, fresh)]);
  }

  async #baseOf({ room }: LiveLayer, { manifest, name }: Layer): Promise<Stream['base']> {
    const dataset = await openDataset(manifest, this.#context.blobs.of(room).readBlob);
    if (dataset.frameCount > 1) {
      throw new BallroomError('conflict', `"${name}" is a trajectory, so balls cannot be appended to it.`);
    }
    return { manifest, balls: (await dataset.frame(0)).count };
  }
}
