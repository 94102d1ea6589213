import type { ErrorRequestHandler } from 'express';
import type { Logger } from 'pino';
import prettyBytes from 'pretty-bytes';
import { ChunkError } from '#shared/chunks/container';
import { PictureError } from '#shared/picture/options';
import { BallroomError, ERROR_STATUS } from '#shared/protocol/errors';
import { storageFailure } from '../storage-failure.ts';

function explain(cause: Error & { status?: number; limit?: number }): BallroomError {
  if (cause instanceof BallroomError) return cause;
  if (cause instanceof PictureError) return new BallroomError('invalid', cause.message);
  if (cause instanceof ChunkError) {
    return new BallroomError(cause.code === 'newer-version' ? 'newer-data' : 'corrupt', cause.message);
  }
  // Express and its body parsers give a status to what is the client's fault.
  if (cause.status === 413) {
    return new BallroomError(
      'too-large',
      `The body can be up to ${prettyBytes(cause.limit ?? 0, { binary: true })}.`,
    );
  }
  if (cause.status && cause.status < 500)
    return new BallroomError('invalid', `Bad request: ${cause.message}`);
  const failure = storageFailure(cause);
  if (failure.code === 'storage-full') return failure;
  return new BallroomError('internal', "The server failed. The cause is in the server's log.");
}

/** Answers every failure with `{ error: { code, message } }`, and never with a stack. */
export function answerErrors(log: Logger): ErrorRequestHandler {
  return (cause, request, response, _next) => {
    const error = explain(cause);
    const status = ERROR_STATUS[error.code];
    if (status >= 500 && !request.socket.destroyed)
      log.error({ err: cause, route: request.route?.path }, 'request failed');
    if (response.headersSent) {
      response.destroy();
      return;
    }
    for (const header of ['content-encoding', 'content-disposition', 'content-type'])
      response.removeHeader(header);
    if (status === 401) response.set('www-authenticate', 'Bearer');
    response.status(status).set('cache-control', 'no-store').json({ error });
  };
}
