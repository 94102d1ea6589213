import { finished } from 'node:stream';
import type { Request, RequestHandler, Response } from 'express';
import { BallroomError } from '#shared/protocol/errors';
import type { LinkName } from '#shared/protocol/rooms';
import { isAtLeast } from '#shared/room/document';
import type { ServerContext } from '../rooms/context.ts';
import { wrongSecret } from '../rooms/room.ts';
import { isSameSecret, serverSecret } from '../rooms/secrets.ts';

/** Who a request that passed `authorise` is. */
export interface Access {
  room: string;
  link: LinkName;
  secret: string;
}

export function accessOf(response: Response): Access {
  return response.locals.access;
}

function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

function noSecret(): BallroomError {
  return new BallroomError('unauthorised', 'Send the key from the link, as "Authorization: Bearer KEY".');
}

export function authoriseServer({ store }: ServerContext): RequestHandler {
  return (request, _response, next) => {
    const secret = bearerOf(request);
    if (!secret) throw noSecret();
    if (!isSameSecret(secret, serverSecret(store.key)))
      throw new BallroomError('unauthorised', "That is not the server's key.");
    next();
  };
}

/** Calls back if the request's link is replaced before its answer has been sent. */
export function whenReplaced(
  { rooms }: ServerContext,
  response: Response,
  listener: (reason: BallroomError) => void,
): void {
  const { room, secret } = accessOf(response);
  finished(response, rooms.onReplaced(room, secret, listener));
}

/**
 * Guards a route with a `:room` parameter. For `pictures`, any of the room's links will do, and so will its
 * pictures' token, which alone may also come as `?token=`.
 */
export function authorise(context: ServerContext, needed: LinkName): RequestHandler {
  return async (request, response, next) => {
    const bearer = bearerOf(request);
    const secret = bearer ?? (needed === 'pictures' ? request.query.token : undefined);
    if (typeof secret !== 'string') throw noSecret();
    const room = String(request.params.room);
    const link = await context.rooms.linkOf(room, secret);
    if (!bearer && link !== 'pictures') throw wrongSecret();
    if (needed !== 'pictures' && (link === 'pictures' || !isAtLeast(link, needed))) {
      throw new BallroomError('forbidden', `This takes the room's ${needed} link.`);
    }
    response.locals.access = { room, link, secret } satisfies Access;
    // A body can take hours to arrive, and must neither land nor be answered once its link has been replaced.
    if (!request.complete) whenReplaced(context, response, () => request.complete || request.destroy());
    next();
  };
}
