import { finished } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Response } from 'express';
import type { Backlog } from '../rooms/backlog.ts';

/** Sends a body that may be large, and counts it in the node's backlog for as long as the reader takes. */
export function sendPieces(
  response: Response,
  backlog: Backlog,
  pieces: readonly Uint8Array[],
  name?: string,
): void {
  const reader = { drop: () => void response.destroy() };
  finished(response, () => backlog.releaseAll(reader));
  response.set('content-length', String(pieces.reduce((sum, { length }) => sum + length, 0)));
  for (const piece of pieces) {
    backlog.hold(reader, piece, name);
    response.write(piece);
  }
  response.end();
}

/** For a body that is made as it is read. Only the piece that waits counts in the backlog. */
export async function sendStream(
  response: Response,
  backlog: Backlog,
  pieces: AsyncIterable<Uint8Array>,
): Promise<void> {
  const reader = { drop: () => void response.destroy() };
  async function* held(): AsyncGenerator<Uint8Array> {
    for await (const piece of pieces) {
      const release = backlog.hold(reader, piece);
      yield piece;
      release();
    }
  }
  await pipeline(held, response).finally(() => backlog.releaseAll(reader));
}

/** For bytes that are always the same under their name, so that a slow crowd costs one copy. */
export function sendNamed(response: Response, backlog: Backlog, name: string, bytes: Uint8Array): void {
  sendPieces(response, backlog, [backlog.find(name) ?? bytes], name);
}
