import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { BallroomError, ERROR_STATUS } from '#shared/protocol/errors';
import { MESSAGE_BYTES } from '#shared/protocol/messages';
import type { ServerContext } from '../rooms/context.ts';
import { serverFull } from '../rooms/limits.ts';
import { shuttingDown } from '../rooms/rooms.ts';
import type { OriginCheck } from './origins.ts';
import { Session } from './session.ts';
import { SHORT_BYTES } from './wire.ts';

/** What a socket may send before it is welcome, so that one without a secret cannot make the server hold much. */
const HELLO_BYTES = 16 * 1024;
/** How long a closing socket may take to say goodbye. */
const CLOSE_TIMEOUT = 2000;

export interface Sockets {
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void;
  close(): void;
}

function ignore(): void {}

function refuse(stream: Duplex, error: BallroomError): void {
  const status = ERROR_STATUS[error.code];
  const body = JSON.stringify({ error });
  const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`;
  stream.on('error', ignore);
  stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`, () =>
    stream.destroy(),
  );
}

export function createSockets(context: ServerContext, checkOrigin: OriginCheck): Sockets {
  const { counters, limits, backlog } = context;
  const sessions = new Set<Session>();
  const options = {
    noServer: true,
    clientTracking: false,
    maxPayload: MESSAGE_BYTES,
    closeTimeout: CLOSE_TIMEOUT,
  };
  const server = new WebSocketServer(options);

  function accept(socket: WebSocket, stream: Duplex): void {
    const session = new Session(socket, stream, context);
    // `ws` keeps what has come of a message until all of it has, which a client can put off.
    const sender = { drop: () => session.drop() };
    let unfinished = 0;
    let early = 0;
    stream.prependListener('data', (bytes: Buffer) => {
      unfinished += bytes.length;
      if (!session.isSeated) early += bytes.length;
      if (early > HELLO_BYTES) socket.terminate();
      else if (unfinished > SHORT_BYTES) backlog.hold(sender, bytes);
    });
    counters.connections = sessions.add(session).size;
    socket.on('message', (bytes: Buffer, binary) => {
      if (unfinished > SHORT_BYTES) backlog.releaseAll(sender);
      unfinished = 0;
      session.receive(bytes, binary);
    });
    // `ws` closes the socket after an error by itself.
    socket.on('error', ignore);
    socket.on('close', () => {
      sessions.delete(session);
      counters.connections = sessions.size;
      backlog.releaseAll(sender);
      session.closed();
    });
    if (sessions.size + counters.eventStreams > limits.connections) session.end(serverFull(limits));
  }

  return {
    upgrade(request, stream, head): void {
      const isSocketPath = request.url?.split('?')[0].endsWith('/api/socket');
      const refusal = context.closing.aborted
        ? shuttingDown()
        : isSocketPath
          ? checkOrigin(request.headers)
          : new BallroomError('not-found', 'The socket is at api/socket.');
      if (refusal) refuse(stream, refusal);
      else server.handleUpgrade(request, stream, head, (socket) => accept(socket, stream));
    },
    close(): void {
      for (const session of sessions) session.end(shuttingDown());
    },
  };
}
