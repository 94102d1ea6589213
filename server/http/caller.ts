import type { Response } from 'express';
import { BallroomError } from '#shared/protocol/errors';

/** Aborts when nobody waits for the answer any more, so that work for it can end. */
export function whileWaiting(response: Response): AbortSignal {
  const waiting = new AbortController();
  const leave = (): void => waiting.abort(new BallroomError('cancelled', 'The caller has left.'));
  if (response.closed) leave();
  else response.once('close', leave);
  return waiting.signal;
}
