import type { Response } from 'express';
import { BallroomError } from '#shared/protocol/errors';
import type { ServerContext } from '../rooms/context.ts';
import { whenReplaced } from './authorise.ts';

/** Aborts when nobody waits for the answer any more, or has the right to it, so that work for it can end. */
export function whileWaiting(context: ServerContext, response: Response): AbortSignal {
  const waiting = new AbortController();
  const leave = (): void => waiting.abort(new BallroomError('cancelled', 'The caller has left.'));
  if (response.closed) leave();
  else response.once('close', leave);
  whenReplaced(context, response, (reason) => waiting.abort(reason));
  return waiting.signal;
}
