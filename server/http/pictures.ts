import { Router } from 'express';
import * as v from 'valibot';
import { parseSize } from '#shared/picture/options';
import { parseInput } from '#shared/protocol/errors';
import { waitForImports } from '../imports/wait-for-imports.ts';
import { RoomPictures } from '../pictures/room-pictures.ts';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';
import { sendPieces } from './send.ts';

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

export function pictureRoutes(context: ServerContext): Router {
  const pictures = new RoomPictures(context);
  const router = Router();
  for (const format of ['png', 'svg'] as const) {
    router.get(
      `/rooms/:room/picture.${format}`,
      authorise(context, 'pictures'),
      async (request, response) => {
        const { room, link } = accessOf(response);
        const { size, draft, ...choices } = parseInput(querySchema, request.query, 'query');
        const options = { format, ...parseSize(size), ...choices };
        const signal = whileWaiting(context, response);
        if (!draft) await waitForImports(context, room, signal);
        const { key, draw } = await pictures.plan(room, { options, draft, discreet: link === 'pictures' });
        response.set({ etag: `"${key}"`, 'cache-control': 'private, no-cache' });
        if (request.fresh) response.status(304).end();
        else sendPieces(response.type(format), context.backlog, [await draw(signal)]);
      },
    );
  }
  return router;
}
