// What `ballroom/sdk` is in Node, which has had a WebSocket of its own only since version 22.
import { WebSocket } from 'ws';
import * as sdk from '#shared/sdk/index';

export * from '#shared/sdk/index';

export const joinRoom: typeof sdk.joinRoom = (link, options) => sdk.joinRoom(link, { WebSocket, ...options });

export const createRoom: typeof sdk.createRoom = (serverLink, roomName, options) =>
  sdk.createRoom(serverLink, roomName, { WebSocket, ...options });
