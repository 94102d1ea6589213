import { type RequestHandler, Router } from 'express';
import { shorten } from '#shared/picture/markup';
import { parseInput } from '#shared/protocol/errors';
import { frozenSchema } from '#shared/protocol/live';
import { THINNED_HEADER, thinningSchema } from '#shared/protocol/room-file';
import { Exporter } from '../archive/exporter.ts';
import { waitForImports } from '../imports/wait-for-imports.ts';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise } from './authorise.ts';
import { whileWaiting } from './caller.ts';
import { sendStream } from './send.ts';

/** Proxies refuse answers whose headers pass 4 kB. The way through UTF-8 mends a lone surrogate. */
function headerOf(text: string): string {
  return encodeURIComponent(Buffer.from(shorten(text, 250)).toString());
}

export function exportRoutes(context: ServerContext): Router {
  const exporter = new Exporter(context);
  const exportAs =
    (extension: 'ballroom' | 'html'): RequestHandler =>
    async ({ query }, response) => {
      const options = {
        frozen: parseInput(frozenSchema, query.frozen ?? '', 'list of frozen layers'),
        html: extension === 'html' ? parseInput(thinningSchema, query, 'query') : undefined,
        signal: whileWaiting(context, response),
      };
      const { room } = accessOf(response);
      await waitForImports(context, room, options.signal);
      await exporter.export(room, options, ({ bytes, thinned }) => {
        // A reader who has stopped gives the turn back.
        response.setTimeout(context.limits.silence, () => response.destroy());
        options.signal.addEventListener('abort', () => response.destroy());
        if (thinned) response.set(THINNED_HEADER, headerOf(thinned));
        return sendStream(response.attachment(`room.${extension}`), context.backlog, bytes);
      });
    };
  return Router()
    .get('/rooms/:room/export', authorise(context, 'view'), exportAs('ballroom'))
    .get('/rooms/:room/export.html', authorise(context, 'view'), exportAs('html'));
}
