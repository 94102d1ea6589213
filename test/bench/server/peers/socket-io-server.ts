import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { INTERVAL, type Serve } from '../contender.ts';

/** A lone mover is passed on at once, and several in one message a tick. JSON, since binary takes two frames. */
export const serve: Serve = async ({ rooms, movers }) => {
  const http = createServer();
  const io = new Server(http, { transports: ['websocket'], serveClient: false });
  const states = Array.from({ length: rooms }, () => ({ joined: 0, cameras: new Map(), changed: new Map() }));
  // From its guide to performance: do not keep each socket's request.
  io.engine.on('connection', (socket) => {
    socket.request = null;
  });
  io.on('connection', (socket) => {
    const { room } = socket.handshake.auth;
    const state = states[room];
    const id = state.joined++;
    socket.join(room);
    socket.emit('welcome', id, [...state.cameras.values()]);
    socket.on('c', (camera) => {
      const entry = [id, ...camera];
      state.cameras.set(id, entry);
      if (movers === 1) socket.to(room).emit('c', [entry]);
      else state.changed.set(id, entry);
    });
  });
  for (const [room, { changed }] of states.entries()) {
    setInterval(() => {
      if (changed.size > 0) io.to(String(room)).emit('c', [...changed.values()]);
      changed.clear();
    }, INTERVAL);
  }
  await once(http.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }), 'listening');
  return states.map((_, room) => `http://127.0.0.1:${http.address().port}#${room}`);
};
