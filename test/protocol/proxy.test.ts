import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { readRoomInfo } from '#shared/sync/api';
import { useRoomThrough } from '../support/proxied-room.ts';
import { joinRoom, serverForTest } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

const SUB_PATH = '/user/someone/proxy/7420/';

/** Passes on what is under its sub-path, without that path, as a notebook's proxy does. */
async function startStrippingProxy(port: number): Promise<string> {
  const strip = (url: string) => (url.startsWith(SUB_PATH) ? url.slice(SUB_PATH.length - 1) : '/outside');
  const proxy = createServer((asked, answer) => {
    const { method, headers } = asked;
    const passed = request({ host: '127.0.0.1', port, method, headers, path: strip(asked.url) }, (got) =>
      got.pipe(answer.writeHead(got.statusCode, got.headers)),
    );
    asked.pipe(passed);
  }).on('upgrade', (asked, near) => {
    const far = connect(port, '127.0.0.1');
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${strip(asked.url)} HTTP/1.1\r\n${headers.join('')}\r\n`);
    near
      .on('error', () => {})
      .pipe(far.on('error', () => {}))
      .pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}${SUB_PATH}`;
}

test('the page, socket and blobs work through a forwarded port with another number', async () => {
  const server = await serverForTest();
  await useRoomThrough(server, (await openTunnel(server.port)).reroute(server.url));
});

test('they work under a sub-path that the server has not been told of', async () => {
  const server = await serverForTest();
  await useRoomThrough(server, await startStrippingProxy(server.port));
});

test("they work under the public address's path when it is passed on, and links use that address", async () => {
  const server = await serverForTest({ publicUrl: 'https://lab.example/viewers/ballroom' });
  await useRoomThrough(server, `${server.url}viewers/ballroom/`);

  const { link } = await joinRoom((await server.createRoom()).links.view);
  expect((await readRoomInfo(link)).publicBase).toBe('https://lab.example/viewers/ballroom/');
  const bare = await fetch(`${server.url}viewers/ballroom?room=a`, { redirect: 'manual' });
  expect(bare.headers.get('location')).toBe('/viewers/ballroom/?room=a');
});
