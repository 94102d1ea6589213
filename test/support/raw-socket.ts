import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { parseLink } from '#shared/protocol/link';
import { PROTOCOL_VERSION } from '#shared/protocol/messages';
import { randomId } from '#shared/room/ids';

export const PROFILE = { name: 'Raw', colour: '#112233', following: null, preview: null };

export function helloFor(link: string, fields = {}) {
  const { room, secret } = parseLink(link);
  const who = { client: randomId(16), identity: randomId(16), unseen: false, profile: PROFILE };
  return { type: 'hello', version: PROTOCOL_VERSION, room, secret, since: null, ...who, ...fields };
}

/** A client that knows only the wire, and does nothing by itself. Binary frames come as type `motion`. */
export async function openRawSocket(link: string, headers = {}) {
  const socket = new WebSocket(`${parseLink(link).base.replace('http', 'ws')}api/socket`, { headers });
  const heard = [];
  const taken = new Set();
  socket.on('message', (bytes: Buffer, binary) => {
    heard.push(binary ? { type: 'motion', bytes } : JSON.parse(String(bytes)));
  });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  socket.on('error', () => {});
  return {
    socket,
    heard,
    closed,
    send: (message: unknown) =>
      socket.send(message instanceof Uint8Array ? message : JSON.stringify(message)),
    /** The first message of one of these types that has not been taken yet. */
    async next(...types: string[]) {
      for (;;) {
        const message = heard.find((each) => types.includes(each.type) && !taken.has(each));
        if (message) return taken.add(message) && message;
        await once(socket, 'message');
      }
    },
  };
}

export async function joinRaw(link: string, fields = {}) {
  const raw = await openRawSocket(link);
  raw.send(helloFor(link, fields));
  return { ...raw, welcome: await raw.next('welcome') };
}
