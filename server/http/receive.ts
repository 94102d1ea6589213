import { finished } from 'node:stream';
import { json, type RequestHandler } from 'express';
import type { Backlog } from '../rooms/backlog.ts';

/** Reads JSON that a whole audience may send. It counts in the node's backlog for as long as the sender takes. */
export function receiveJson(backlog: Backlog, limit?: number): RequestHandler {
  // A compressed body would take more memory than is counted.
  const parse = json({ type: () => true, limit, inflate: false });
  return (request, response, next) => {
    const sender = { drop: () => void request.destroy() };
    request.on('data', (bytes) => backlog.hold(sender, bytes));
    finished(request, () => backlog.releaseAll(sender));
    parse(request, response, next);
  };
}
