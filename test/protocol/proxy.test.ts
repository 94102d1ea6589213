import { expect, test } from 'vitest';
import { readRoomInfo } from '#shared/sync/api';
import { useRoomThrough } from '../support/proxied-room.ts';
import { joinRoom, serverForTest } from '../support/server.ts';
import { startStrippingProxy } from '../support/stripping-proxy.ts';
import { openTunnel } from '../support/tunnel.ts';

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
