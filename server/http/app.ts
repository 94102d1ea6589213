import express, { type Express, type RequestHandler, Router } from 'express';
import { BallroomError } from '#shared/protocol/errors';
import type { StartedIntake } from '../intake/start.ts';
import type { ServerContext } from '../rooms/context.ts';
import type { OriginCheck } from '../socket/origins.ts';
import { blobRoutes } from './blobs.ts';
import { answerErrors } from './errors.ts';
import { exportRoutes } from './export.ts';
import { guardOrigins, securityHeaders } from './headers.ts';
import { importRoutes } from './imports.ts';
import { layerRoutes } from './layers.ts';
import { liveRoutes } from './live.ts';
import { operationRoutes, probeRoutes } from './operations.ts';
import { servePage } from './page.ts';
import { pictureRoutes } from './pictures.ts';
import { queryRoutes } from './queries.ts';
import { roomRoutes } from './rooms.ts';
import { scriptRoutes } from './scripts.ts';

/** The routers for paths under `api`. */
function apiRoutes({ importer, ...intake }: StartedIntake): Router[] {
  const { context } = intake;
  return [
    blobRoutes(context),
    importRoutes(intake, importer),
    layerRoutes(intake, importer),
    liveRoutes(intake),
    exportRoutes(context),
    pictureRoutes(context),
    queryRoutes(context),
    roomRoutes(context),
    scriptRoutes(context),
    operationRoutes(context),
  ];
}

/** Logs the route and not the address, in which someone may have put a secret. */
function logRequests({ log }: ServerContext): RequestHandler {
  return (request, response, next) => {
    const start = performance.now();
    response.set('cache-control', 'no-store').once('finish', () => {
      const { statusCode: status, locals } = response;
      const facts = { method: request.method, route: request.route?.path, room: locals.access?.room, status };
      log[status < 400 ? 'debug' : 'info'](
        { ...facts, ms: Math.round(performance.now() - start) },
        'request',
      );
    });
    next();
  };
}

/** For a proxy that passes the public address's path on. The page's relative addresses need its last slash. */
function stripSubPath(subPath: string): RequestHandler {
  return (request, response, next) => {
    if (`${request.path}/` === subPath) {
      response.redirect(subPath + request.url.slice(request.path.length));
      return;
    }
    if (request.url.startsWith(subPath)) request.url = request.url.slice(subPath.length - 1);
    next();
  };
}

export function createApp(intake: StartedIntake, checkOrigin: OriginCheck, subPath: string): Express {
  const { context } = intake;
  const site = Router()
    .use('/api', probeRoutes(context))
    .use(guardOrigins(checkOrigin))
    .use('/api', ...apiRoutes(intake))
    .use(servePage());
  return express()
    .set('etag', false)
    .use(securityHeaders(), logRequests(context), stripSubPath(subPath))
    .use(site, () => {
      throw new BallroomError('not-found', 'There is nothing at this address.');
    })
    .use(answerErrors(context.log));
}
