import express, { type Express, type RequestHandler, Router } from 'express';
import { BallroomError } from '#shared/protocol/errors';
import type { ServerContext } from '../rooms/context.ts';
import type { OriginCheck } from '../socket/origins.ts';
import { blobRoutes } from './blobs.ts';
import { dataRoutes } from './data.ts';
import { answerErrors } from './errors.ts';
import { guardOrigins, securityHeaders } from './headers.ts';
import { operationRoutes, probeRoutes } from './operations.ts';
import { servePage } from './page.ts';
import { roomRoutes } from './rooms.ts';
import { scriptRoutes } from './scripts.ts';

/** Each gives a router for paths under `api`. */
const API_ROUTES: ((context: ServerContext) => Router)[] = [
  blobRoutes,
  dataRoutes,
  roomRoutes,
  scriptRoutes,
  operationRoutes,
];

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

export function createApp(context: ServerContext, checkOrigin: OriginCheck, subPath: string): Express {
  const site = Router()
    .use('/api', probeRoutes(context))
    .use(guardOrigins(checkOrigin))
    .use('/api', ...API_ROUTES.map((routes) => routes(context)))
    .use(servePage());
  return express()
    .set('etag', false)
    .use(securityHeaders(), logRequests(context), stripSubPath(subPath))
    .use(site, () => {
      throw new BallroomError('not-found', 'There is nothing at this address.');
    })
    .use(answerErrors(context.log));
}
