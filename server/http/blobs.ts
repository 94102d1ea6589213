import { Router, raw } from 'express';
import * as v from 'valibot';
import { isContainer } from '#shared/chunks/container';
import { parseInput } from '#shared/protocol/errors';
import { idSchema } from '#shared/room/records';
import { unpack } from '../blobs/packing.ts';
import { laneOf } from '../imports/lane.ts';
import { warmUp } from '../jobs/lanes.ts';
import type { ServerContext } from '../rooms/context.ts';
import { failed } from '../storage-failure.ts';
import { UNNAMED_DRAFT } from '../store/drafts.ts';
import { accessOf, authorise } from './authorise.ts';
import { sendNamed } from './send.ts';

export function blobRoutes(context: ServerContext): Router {
  const { blobs, limits } = context;
  const { drafts } = context.store;
  const router = Router();
  const readBody = raw({ type: () => true, limit: limits.blobBytes });

  router.get('/rooms/:room/blobs/:hash', authorise(context, 'view'), async (request, response) => {
    const packed = await blobs.readPacked(accessOf(response).room, String(request.params.hash));
    const takesGzip = request.acceptsEncodings('gzip') === 'gzip';
    const body = takesGzip ? packed : await unpack(packed);
    if (takesGzip) response.set('content-encoding', 'gzip');
    response.vary('accept-encoding').set('cache-control', 'private, max-age=31536000, immutable');
    sendNamed(
      response.type('application/octet-stream'),
      context.backlog,
      `${request.params.hash}/${takesGzip}`,
      body,
    );
  });

  router.post('/rooms/:room/blobs', authorise(context, 'edit'), readBody, async (request, response) => {
    const { room } = accessOf(response);
    const bytes: Uint8Array = request.body ?? new Uint8Array();
    const draft = parseInput(v.optional(idSchema), request.query.draft, 'draft');
    // An import follows the pieces of an upload.
    const size = Number(request.query.total) || 0;
    if (draft && !isContainer(bytes)) warmUp('imports/file-job', laneOf([{ name: '', size }]));
    // Ball data without a draft is a selection, which its edit follows at once. Anything else is part of an upload.
    if (draft || !isContainer(bytes)) await drafts.renew(room, draft ?? UNNAMED_DRAFT).catch(failed);
    response.status(201).json({ hash: (await blobs.write(room, bytes)).hash });
  });

  for (const [method, action] of [
    ['put', 'renew'],
    ['delete', 'close'],
  ] as const) {
    router[method]('/rooms/:room/drafts/:id', authorise(context, 'edit'), async (request, response) => {
      await drafts[action](accessOf(response).room, parseInput(idSchema, request.params.id, 'draft')).catch(
        failed,
      );
      response.status(204).end();
    });
  }

  return router;
}
