import { basename, dirname, join } from 'node:path';
import compression from 'compression';
import express, { type RequestHandler } from 'express';
import { builtPath } from '../dist.ts';

/** The built page. Its assets have hashed names, so only `index.html` is ever asked for again. */
export function servePage(): RequestHandler[] {
  const root = join(dirname(builtPath('server/dist.js')), '..', 'page');
  const files = express.static(root, {
    redirect: false,
    cacheControl: false,
    setHeaders(response, path): void {
      const isHashed = basename(dirname(path)) === 'assets';
      response.setHeader('cache-control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
  });
  return [compression(), files];
}
