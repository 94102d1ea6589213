import { BallroomError } from '../protocol/errors.ts';
import { parseLink, type RoomLink } from '../protocol/link.ts';
import { randomId } from '../room/ids.ts';
import type { RoomClient } from './client.ts';
import { Connection } from './connection.ts';
import type { WebSocketConstructor } from './socket.ts';

export interface ConnectOptions {
  /** Node 20 has none of its own: pass the one from `ws`. */
  WebSocket?: WebSocketConstructor;
  /** A private token, such as `randomId(16)`. The same token is the same viewer, also after a reload. */
  identity?: string;
  name?: string;
  colour?: string;
  /** For scripts: neither listed nor counted among the viewers, and follows no presenter. */
  unseen?: boolean;
  /** Fails as `unreachable` when the first attempt does. Without this, it keeps trying. */
  failFast?: boolean;
}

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
