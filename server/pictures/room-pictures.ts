import { createHash } from 'node:crypto';
import type { PictureOptions } from '#shared/picture/options';
import { createDocument, type RoomDocument } from '#shared/room/document';
import { ResultCache } from '../jobs/result-cache.ts';
import { LiveLayer } from '../live/live-layer.ts';
import type { ServerContext } from '../rooms/context.ts';
import type PictureJob from './picture-job.ts';
import type { PictureInput } from './picture-job.ts';

export type PictureRequest = Pick<PictureInput, 'draft' | 'discreet'> & { options: PictureOptions };

export interface PlannedPicture {
  /** Equal for requests that give the same picture. */
  key: string;
  /** The drawing ends when the last who wait for it has left. */
  draw(signal: AbortSignal): Promise<Uint8Array>;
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
  readonly #drawn = new ResultCache();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  async plan(room: string, request: PictureRequest): Promise<PlannedPicture> {
    const context = this.#context;
    const { rooms } = context;
    const input: PictureInput = {
      ...request,
      document: pictured(await rooms.document(room), request.options),
      notices: (await rooms.notices(room)).filter(({ kind }) => kind === 'live'),
      now: Date.now(),
    };
    const key = keyOf(room, input);
    const draw = (signal: AbortSignal): Promise<Uint8Array> =>
      context.jobs.run<typeof PictureJob>('pictures/picture-job', input, {
        room,
        lane: 'pictures',
        signal,
        host: { readLive: (sequence, layer = '') => new LiveLayer(context, room, layer).frame(sequence) },
      });
    return { key, draw: (signal) => this.#drawn.get(key, signal, draw) };
  }
}
