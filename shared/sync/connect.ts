import { BallroomError } from '../protocol/errors.ts';
import { parseLink, type RoomLink } from '../protocol/link.ts';
import { randomId } from '../room/ids.ts';
import type { RoomClient } from './client.ts';
import { Connection, type ConnectOptions } from './connection.ts';
import type { WebSocketConstructor } from './socket.ts';

export type { ConnectOptions };

/** Joins a room. */
export function connect(link: RoomLink | string, options: ConnectOptions = {}): RoomClient {
  const WebSocket: WebSocketConstructor | undefined =
    options.WebSocket ?? Reflect.get(globalThis, 'WebSocket');
  if (!WebSocket)
    throw new BallroomError('invalid', 'This runtime has no WebSocket. Pass the one from `ws`.');
  return new Connection(typeof link === 'string' ? parseLink(link) : link, {
    WebSocket,
    identity: options.identity ?? randomId(16),
    name: options.name ?? 'Guest',
    colour: options.colour ?? '#64748b',
    unseen: options.unseen ?? false,
    failFast: options.failFast ?? false,
  });
}
