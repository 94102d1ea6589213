import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { PictureOptions } from '#shared/picture/options';
import { createDocument, type RoomDocument } from '#shared/room/document';
import { LiveLayer } from '../live/live-layer.ts';
import type { ServerContext } from '../rooms/context.ts';
import type PictureJob from './picture-job.ts';
import type { PictureInput } from './picture-job.ts';

const CACHE_BYTES = 32 * 2 ** 20;

export type PictureRequest = Pick<PictureInput, 'draft' | 'discreet'> & { options: PictureOptions };

export interface PlannedPicture {
  /** Equal for requests that give the same picture. */
  key: string;
  /** The drawing ends when the last who wait for it has left. */
  draw(signal: AbortSignal): Promise<Uint8Array>;
}

interface SharedDrawing {
  bytes: Promise<Uint8Array>;
  callers: number;
  stop: AbortController;
}

/** Notes, answers and the presenter are in no picture, so they must not change its key either. */
function pictured(document: RoomDocument, { view }: PictureOptions): RoomDocument {
  const { settings, layers, styles, selections, measurements, views } = document;
  return {
    ...createDocument(''),
    ...{ layers, styles, selections, measurements },
    settings: { ...settings, name: '', presenter: null },
    views: view === undefined ? {} : views,
  };
}

function movesByItself({ settings, layers }: RoomDocument): boolean {
  return settings.playback.rate !== 0 || Object.values(layers).some(({ spin }) => spin);
}

/** A draft of a moving room may be of an earlier moment. */
function keyOf(room: string, { now, ...input }: PictureInput): string {
  const moment = movesByItself(input.document) && !input.draft ? now : 0;
  return createHash('sha256')
    .update(JSON.stringify([room, input, moment]))
    .digest('base64url');
}

/** A course page that shows a room's picture sends a whole class for it at once: they share one drawing. */
export class RoomPictures {
  readonly #context: ServerContext;
  readonly #drawings = new Map<string, SharedDrawing>();
  readonly #drawn = new LRUCache<string, Uint8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (bytes) => bytes.length,
  });

  constructor(context: ServerContext) {
    this.#context = context;
  }

  async plan(room: string, request: PictureRequest): Promise<PlannedPicture> {
    const { rooms } = this.#context;
    const input: PictureInput = {
      ...request,
      document: pictured(await rooms.document(room), request.options),
      notices: (await rooms.notices(room)).filter(({ kind }) => kind === 'live'),
      now: Date.now(),
    };
    const key = keyOf(room, input);
    return { key, draw: async (signal) => this.#drawn.get(key) ?? this.#join(key, room, input, signal) };
  }

  #join(key: string, room: string, input: PictureInput, signal: AbortSignal): Promise<Uint8Array> {
    signal.throwIfAborted();
    const drawing = this.#drawings.get(key) ?? this.#start(key, room, input);
    drawing.callers++;
    const leave = (): void => {
      if (--drawing.callers > 0) return;
      this.#drawings.delete(key);
      drawing.stop.abort(signal.reason);
    };
    signal.addEventListener('abort', leave);
    return drawing.bytes.finally(() => {
      signal.removeEventListener('abort', leave);
      if (this.#drawings.get(key) === drawing) this.#drawings.delete(key);
    });
  }

  #start(key: string, room: string, input: PictureInput): SharedDrawing {
    const context = this.#context;
    const stop = new AbortController();
    const bytes = context.jobs
      .run<typeof PictureJob>('pictures/picture-job', input, {
        room,
        lane: 'pictures',
        signal: stop.signal,
        host: { readLive: (sequence, layer = '') => new LiveLayer(context, room, layer).frame(sequence) },
      })
      .then((drawn) => {
        this.#drawn.set(key, drawn);
        return drawn;
      });
    const drawing = { bytes, callers: 0, stop };
    this.#drawings.set(key, drawing);
    return drawing;
  }
}
