import { expect, test } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { joinRoom, serverForTest, until } from '../support/server.ts';

test('smoke', async () => {
  const server = await serverForTest();
  const { links } = await server.createRoom('A');
  const a = await joinRoom(links.owner);
  const b = await joinRoom(links.view);
  a.setPresence({ camera: DEFAULT_CAMERA });
  await a.edit([{ type: 'settings', fields: { name: 'B', presenter: { viewer: a.self.id, calledAt: 1 } } }]);
  await until(b, () => b.leader && b.cameraOf(b.leader));
  await until(a, () => a.followerCount === 1);
  expect(await b.readBlob(await a.writeBlob(Uint8Array.of(1, 2)))).toEqual(Uint8Array.of(1, 2));
  await expect(b.edit([{ type: 'settings', fields: { up: 'z' } }])).rejects.toMatchObject({
    code: 'forbidden',
  });
});
