import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { randomId } from '#shared/room/ids';
import { connect } from '#shared/sync/connect';
import { startServer } from '../../server/index.ts';
import { helloFor, joinRaw, openRawSocket } from '../support/raw-socket.ts';
import { addLayer, noteBy, patch, put } from '../support/records.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

test('C1, C3: each link joins in its role, and a late joiner gets the whole room', async () => {
  const { links } = await (await serverForTest()).createRoom('Proteins');
  const owner = await joinRoom(links.owner, { name: 'First' });
  await addLayer(owner, 'one');
  await owner.edit([put('notes', 'note', noteBy(owner)), patch('styles', 'one', { scale: 2 })]);
  const [editor, viewer] = [await joinRoom(links.edit), await joinRoom(links.view)];

  expect([owner, editor, viewer].map(({ self }) => self.role)).toEqual(['owner', 'edit', 'view']);
  expect(viewer.document).toEqual(owner.document);
  expect(viewer.document.settings.name).toBe('Proteins');
  expect(viewer.viewers.get(owner.self.id)).toMatchObject({ name: 'First', role: 'owner' });
  expect([viewer.viewerCount, viewer.status]).toEqual([3, 'saved']);
  expect(Math.abs(viewer.now() - Date.now())).toBeLessThan(5000);
});

test('C2: another version of the protocol is refused with a remedy', async () => {
  const { links } = await (await serverForTest()).createRoom();
  const raw = await openRawSocket(links.view);
  raw.send(helloFor(links.view, { version: 999, unheardOf: true }));

  expect(await raw.next('error')).toMatchObject({
    code: 'version',
    message: expect.stringContaining('Reload'),
  });
  await raw.closed;
});

test('C4: an identity is the same viewer each time, and is never told to others', async () => {
  const server = await serverForTest();
  const [{ links }, elsewhere] = [await server.createRoom(), await server.createRoom()];
  const identity = randomId(16);
  const witness = await joinRaw(links.view);
  const [tab, duplicate] = [
    await joinRoom(links.edit, { identity }),
    await joinRoom(links.edit, { identity }),
  ];
  await Promise.all([
    tab.edit([patch('styles', 'a', { scale: 1 })]),
    duplicate.edit([patch('styles', 'b', { scale: 2 })]),
  ]);
  await until(tab, () => tab.document.styles.b);
  await witness.next('committed');

  expect(duplicate.self.id).toBe(tab.self.id);
  expect(duplicate.viewerCount).toBe(2);
  expect((await joinRoom(elsewhere.links.edit, { identity })).self.id).not.toBe(tab.self.id);
  expect(JSON.stringify(witness.heard)).not.toContain(identity);
});

test('C4: a script is neither listed nor counted', async () => {
  const { links } = await (await serverForTest()).createRoom();
  const script = await joinRoom(links.edit, { unseen: true });
  const viewer = await joinRoom(links.view);
  await until(script, () => script.viewers.size === 1);

  expect([viewer.viewerCount, viewer.viewers.size]).toEqual([1, 0]);
});

test('C5: a bad message gets a coded error, and the socket and the room carry on', async () => {
  const { links } = await (await serverForTest()).createRoom();
  const [raw, other] = [await joinRaw(links.edit), await joinRoom(links.view)];
  for (const text of ['{', 'null', '{"type":"dance"}', '{"type":"profile","profile":{}}'])
    raw.socket.send(text);
  raw.send(new Uint8Array(7));
  raw.send(new Uint8Array(120));
  raw.send(helloFor(links.owner));
  for (let sent = 0; sent < 7; sent++) expect((await raw.next('error')).code).toBe('invalid');

  raw.send({ type: 'edit', n: 1, changes: [patch('styles', 'a', { scale: 3 })] });
  await until(other, () => other.document.styles.a);
  expect(other.status).toBe('saved');
});

test('C6: a refused link is final, and an absent server is final only for a client that asks', async () => {
  const server = await serverForTest();
  const { links } = await server.createRoom();
  const refused = connect(`${links.view}x`, { WebSocket });
  await expect(refused.ready).rejects.toMatchObject({ code: 'unauthorised' });
  await expect(refused.edit([])).rejects.toMatchObject({ code: 'closed' });

  const tunnel = await openTunnel(server.port);
  tunnel.blocked = true;
  const link = tunnel.reroute(links.view);
  await expect(joinRoom(link, { failFast: true })).rejects.toMatchObject({ code: 'unreachable' });
  const patient = connect(link, { WebSocket });
  await until(patient, () => patient.status === 'offline');
  tunnel.blocked = false;
  await patient.ready;
  await patient.close();
});

test('C6: after a restart the same links work, and clients come back with their offline edits', async () => {
  const data = temporaryDirectory();
  const first = await serverForTest({ data });
  const tunnel = await openTunnel(first.port);
  const { links } = await first.createRoom();
  const [editor, viewer] = [
    await joinRoom(tunnel.reroute(links.edit)),
    await joinRoom(tunnel.reroute(links.view)),
  ];
  const manifest = await addLayer(editor, 'one');
  await until(viewer, () => viewer.document.layers.one);
  const { layers } = viewer.document;
  await first.close();
  await until(editor, () => editor.status === 'offline');
  const [edit, blob] = [editor.edit([patch('styles', 'one', { scale: 4 })]), viewer.readBlob(manifest)];

  tunnel.target = (await serverForTest({ data })).port;
  await edit;
  await until(viewer, () => viewer.document.styles.one);
  expect(viewer.document.layers).toBe(layers);
  expect((await blob).length).toBeGreaterThan(0);
});

test('a second server is refused the data directory or the port, and says why', async () => {
  const data = temporaryDirectory();
  const { port } = await serverForTest({ data });

  await expect(startServer({ data })).rejects.toMatchObject({ code: 'data-in-use' });
  await expect(startServer({ port })).rejects.toThrow(`Port ${port} is in use`);
});

test('a room that nobody uses leaves memory, and opens again as it was', async () => {
  const server = await serverForTest({ limits: { idleTime: 50 } });
  const { links } = await server.createRoom();
  const editor = await joinRoom(links.edit);
  await editor.edit([put('notes', 'note', noteBy(editor))]);
  await editor.close();

  await expect.poll(() => server.context.rooms.openCount).toBe(0);
  expect((await joinRoom(links.view)).document).toEqual(editor.document);
});
