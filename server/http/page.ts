import { readFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import compression from 'compression';
import express, { type RequestHandler } from 'express';
import { builtPath } from '../dist.ts';

const FOREVER = 'public, max-age=31536000, immutable';

const PACKERS: Record<string, (bytes: Buffer) => Promise<Buffer>> = {
  br: (bytes) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
  gzip: (bytes) => promisify(gzip)(bytes),
};

/** Packs each script and style sheet once, and not for each of a lecture hall's phones. */
function servePacked(root: string): RequestHandler {
  const packed = new Map<string, Promise<Buffer>>();
  return async (request, response, next) => {
    const { method, path } = request;
    if (method !== 'GET' || !/^\/assets\/[\w-]+\.(js|css)$/.test(path)) return next();
    const encoding = Object.keys(PACKERS).find((name) => request.acceptsEncodings(name));
    if (!encoding) return next();
    const key = `${encoding} ${path}`;
    const packing = packed.get(key) ?? readFile(join(root, path)).then(PACKERS[encoding]);
    packed.set(key, packing);
    const bytes = await packing.catch(() => void packed.delete(key));
    if (!bytes) return next();
    response.type(extname(path)).vary('accept-encoding');
    response.set({ 'cache-control': FOREVER, 'content-encoding': encoding }).end(bytes);
  };
}

/** The built page. Its assets have hashed names, so only `index.html` is ever asked for again. */
export function servePage(): RequestHandler[] {
  const root = join(dirname(builtPath('server/dist.js')), '..', 'page');
  const files = express.static(root, {
    redirect: false,
    cacheControl: false,
    setHeaders(response, path): void {
      const isHashed = basename(dirname(path)) === 'assets';
      response.setHeader('cache-control', isHashed ? FOREVER : 'no-cache');
    },
  });
  return [servePacked(root), compression(), files];
}
