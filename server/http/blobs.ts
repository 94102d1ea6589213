import { Router, raw } from 'express';
import { unpack } from '../blobs/packing.ts';
import type { ServerContext } from '../rooms/context.ts';
import { accessOf, authorise } from './authorise.ts';

export function blobRoutes(context: ServerContext): Router {
  const { blobs, limits } = context;
  const router = Router();
  const readBody = raw({ type: () => true, limit: limits.blobBytes });

  router.get('/rooms/:room/blobs/:hash', authorise(context, 'view'), async (request, response) => {
    const packed = await blobs.readPacked(accessOf(response).room, String(request.params.hash));
    const takesGzip = request.acceptsEncodings('gzip') === 'gzip';
    const body = takesGzip ? packed : await unpack(packed);
    if (takesGzip) response.set('content-encoding', 'gzip');
    response.vary('accept-encoding').set('cache-control', 'private, max-age=31536000, immutable');
    response.type('application/octet-stream').send(body);
  });

  router.post('/rooms/:room/blobs', authorise(context, 'edit'), readBody, async (request, response) => {
    const { hash } = await blobs.write(accessOf(response).room, request.body ?? new Uint8Array());
    response.status(201).json({ hash });
  });

  return router;
}
