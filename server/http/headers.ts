import type { RequestHandler } from 'express';
import helmet from 'helmet';
import type { OriginCheck } from '../socket/origins.ts';

/** Nothing inline and nothing from elsewhere. Any page may frame this one, and it works over plain http. */
export function securityHeaders(): RequestHandler {
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'self'"],
        imgSrc: ["'self'", 'blob:', 'data:'],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        objectSrc: ["'none'"],
      },
    },
    xFrameOptions: false,
    // Whether a host is https for good is for its proxy to say.
    strictTransportSecurity: false,
    // Browsers complain of these two on plain http.
    crossOriginOpenerPolicy: false,
    originAgentCluster: false,
    // Pictures are for other sites' pages, and there are no cookies for a site to ride on.
    crossOriginResourcePolicy: { policy: 'cross-origin' },
  });
}

/** Refuses foreign hosts and origins, and lets pages from the allowed ones read the answers. */
export function guardOrigins(checkOrigin: OriginCheck): RequestHandler {
  return (request, response, next) => {
    const refusal = checkOrigin(request.headers);
    if (refusal) throw refusal;
    const { origin } = request.headers;
    response.vary('origin');
    if (origin) response.set({ 'access-control-allow-origin': origin, 'access-control-expose-headers': '*' });
    if (request.method !== 'OPTIONS') {
      next();
      return;
    }
    response.status(204).set({
      'access-control-allow-methods': 'GET, POST, PUT, DELETE',
      'access-control-allow-headers': 'authorization, *',
      'access-control-max-age': '7200',
    });
    response.end();
  };
}
