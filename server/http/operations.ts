import { createReadStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Router } from 'express';
import type { Registry } from 'prom-client';
import type { ServerContext } from '../rooms/context.ts';
import { shuttingDown } from '../rooms/rooms.ts';
import { authoriseServer } from './authorise.ts';
import { createRegistry } from './metrics.ts';
import { createReadinessCheck } from './readiness.ts';

/** These tell nothing, and answer under any Host, as a load balancer's probes need. */
export function probeRoutes(context: ServerContext): Router {
  const checkReadiness = createReadinessCheck(context);
  return Router()
    .get('/health', (_request, response) => {
      response.json({ status: 'ok' });
    })
    .get('/ready', async (_request, response) => {
      if (context.closing.aborted) throw shuttingDown();
      await checkReadiness();
      response.json({ status: 'ready' });
    });
}

export function operationRoutes(context: ServerContext): Router {
  const router = Router();
  let registry: Promise<Registry> | undefined;

  router.get('/metrics', authoriseServer(context), async (_request, response) => {
    registry ??= createRegistry(context);
    const metrics = await registry;
    response.type(metrics.contentType).send(await metrics.metrics());
  });

  router.get('/backup', authoriseServer(context), async (_request, response) => {
    const directory = await mkdtemp(join(context.dataDirectory, 'backup-'));
    try {
      const path = join(directory, 'ballroom.db');
      await context.store.copyTo(path);
      response.attachment('ballroom.db').set('content-length', String((await stat(path)).size));
      await pipeline(createReadStream(path), response);
    } finally {
      await rm(directory, { recursive: true, force: true });
    }
  });

  return router;
}
