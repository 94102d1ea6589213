import { createHash } from 'node:crypto';
import { Router } from 'express';
import { LRUCache } from 'lru-cache';
import * as v from 'valibot';
import { parseSize } from '#shared/picture/options';
import { parseInput } from '#shared/protocol/errors';
import type { RoomDocument } from '#shared/room/document';
import type { Intake } from '../intake/plans.ts';
import { LiveLayer } from '../live/live-layer.ts';
import type pictureJob from '../pictures/picture-job.ts';
import type { PictureInput } from '../pictures/picture-job.ts';
import { accessOf, authorise } from './authorise.ts';

const CACHE_BYTES = 32 * 2 ** 20;

const flag = v.pipe(
  v.picklist(['1', 'true', '0', 'false']),
  v.transform((text) => text === '1' || text === 'true'),
);

const querySchema = v.object({
  size: v.optional(v.string(), '1280x720'),
  view: v.optional(v.pipe(v.string(), v.maxLength(256))),
  frame: v.optional(v.pipe(v.string(), v.digits(), v.transform(Number))),
  theme: v.optional(v.picklist(['light', 'dark'])),
  transparent: v.optional(flag),
  annotations: v.optional(flag),
  draft: v.optional(flag, '0'),
});

function movesByItself({ settings, layers }: RoomDocument): boolean {
  return settings.playback.rate !== 0 || Object.values(layers).some(({ spin }) => spin);
}

/** Equal for requests that give the same picture. A draft of a moving room may be of an earlier moment. */
function keyOf(room: string, { now, ...input }: PictureInput): string {
  const moment = movesByItself(input.document) && !input.draft ? now : 0;
  return createHash('sha256')
    .update(JSON.stringify([room, input, moment]))
    .digest('base64url');
}

export function pictureRoutes({ context }: Intake): Router {
  // A course page that shows a room's picture sends a whole class for it at once: they share one drawing.
  const pictures = new LRUCache<string, Uint8Array, { room: string; input: PictureInput }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (bytes) => bytes.length,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: { room, input } }) =>
      context.jobs.run<typeof pictureJob>('pictures/picture-job', input, {
        room,
        lane: 'pictures',
        signal: context.closing,
        host: {
          readLive: (sequence, layer = '') => new LiveLayer(context, room, layer).frame(sequence),
        },
      }),
  });

  const router = Router();
  for (const format of ['png', 'svg'] as const) {
    router.get(
      `/rooms/:room/picture.${format}`,
      authorise(context, 'pictures'),
      async (request, response) => {
        const { room } = accessOf(response);
        const { size, draft, ...choices } = parseInput(querySchema, request.query, 'query');
        const input: PictureInput = {
          options: { format, ...parseSize(size), ...choices },
          document: await context.rooms.document(room),
          notices: (await context.rooms.notices(room)).filter(({ kind }) => kind === 'live'),
          now: Date.now(),
          draft,
        };
        const key = keyOf(room, input);
        response.set({ etag: `"${key}"`, 'cache-control': 'private, no-cache' });
        if (request.fresh) response.status(304).end();
        else response.type(format).end(await pictures.forceFetch(key, { context: { room, input } }));
      },
    );
  }
  return router;
}
