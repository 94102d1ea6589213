import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Kysely, sql } from 'kysely';
import { expect, test } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { applyChanges } from '#shared/room/apply';
import { differences } from '#shared/room/differences';
import { createDocument } from '#shared/room/document';
import { deleteRoom, listRooms } from '#shared/sync/api';
import { netChanges } from '../../server/rooms/net-changes.ts';
import { openSqlite } from '../../server/store/sqlite.ts';
import { joinRaw } from '../support/raw-socket.ts';
import { noteBy, patch, present, put, remove, settings } from '../support/records.ts';
import { joinRoom, serverForTest, temporaryDirectory } from '../support/server.ts';

const sizeOf = async (server) => (await listRooms(server.link, { sizes: true }))[0].bytes;

const rewriteNotes = (editor, count: number) =>
  editor.edit(
    Array.from({ length: count }, (_, index) =>
      put('notes', `n${index}`, noteBy(editor, randomBytes(2000).toString('hex'))),
    ),
  );

test('E4: what changes nothing is acknowledged to its sender alone, and is not in the log', async () => {
  const server = await serverForTest();
  const { id, links } = await server.createRoom();
  const [viewer, editor, witness] = [
    await joinRoom(links.view),
    await joinRoom(links.edit),
    await joinRaw(links.view),
  ];
  const nothing = (who) => Array(5000).fill(remove('answers', who.self.id));
  await viewer.edit(nothing(viewer).slice(0, 100));
  await expect(viewer.edit(nothing(viewer))).rejects.toMatchObject({ code: 'forbidden' });
  await expect(viewer.edit([settings({ up: 'z' })])).rejects.toMatchObject({ code: 'forbidden' });
  await editor.edit([settings({ up: 'z' }), settings({ up: null })]);
  await editor.edit([...nothing(editor), settings({ up: 'y' })]);
  await editor.edit([settings({ up: 'y' })]);

  const changes = [settings({ up: 'y' })];
  expect(await server.context.store.log(id).entriesAfter(0)).toMatchObject([{ seq: 1, changes }]);
  expect(await witness.next('committed')).toEqual({ type: 'committed', seq: 1, edits: [{ changes }] });
  expect(await sizeOf(server)).toBeLessThan(1000);
});

test('E4: the changes that are logged have the outcome of those that were sent', () => {
  const [id, number] = [fc.constantFrom('a', 'b'), fc.integer({ min: 1, max: 2 })];
  const changes = fc.array(
    fc.oneof(
      fc.tuple(fc.constantFrom('layers', 'styles', 'notes', 'replies'), id).map((key) => remove(...key)),
      fc
        .tuple(fc.constantFrom('layers', 'styles', 'notes'), id, number)
        .map(([name, key, scale]) => put(name, key, { scale })),
      fc.tuple(id, id).map(([key, note]) => put('replies', key, { note })),
      fc.tuple(id, number).map(([key, opacity]) => patch('styles', key, { opacity })),
      fc.constantFrom('y', null).map((up) => settings({ up })),
    ),
  );
  const property = fc.property(changes, changes, (setUp, sent) => {
    const before = applyChanges(createDocument(''), setUp);
    const after = applyChanges(before, sent);
    const net = netChanges(sent, before, after, differences(before, after));
    expect(applyChanges(before, net)).toEqual(after);
    expect(net.length === 0).toBe(expect.objectContaining(before).asymmetricMatch(after));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("F5: the log counts in a room's size and quota, and a full room still takes removals", async () => {
  const server = await serverForTest({ limits: { roomBytes: 100_000 } });
  const { id, links } = await server.createRoom();
  const editor = await joinRoom(links.edit);
  await Promise.all([present(editor), editor.writeBlob(randomBytes(30_000))]);
  await rewriteNotes(editor, 10);
  expect(await sizeOf(server)).toBeGreaterThan(70_000);
  await expect(editor.writeBlob(randomBytes(30_000))).rejects.toMatchObject({ code: 'too-large' });

  await rewriteNotes(editor, 10);
  await expect(rewriteNotes(editor, 11)).rejects.toThrow('100 kB');
  await editor.edit([remove('notes', 'n0')]);
  await expect(server.context.rooms.commit(id, [settings({ up: 'z' })])).rejects.toThrow('100 kB');
  await editor.edit([settings({ presenter: null })]);
  const [viewer, full] = [await joinRaw(links.view), await sizeOf(server)];
  viewer.send({ type: 'edit', n: 1, changes: [] });
  expect([(await viewer.next('unsaved')).code, await sizeOf(server)]).toEqual(['too-large', full]);
});

test('A4: deleting a room gives the space of its log back to the disk', async () => {
  const data = temporaryDirectory();
  const onDisk = () => readdirSync(data).reduce((sum, name) => sum + statSync(join(data, name)).size, 0);
  const { links } = await (await serverForTest({ data, limits: { messageRate: 1e6 } })).createRoom();
  const [editor, empty] = [await joinRoom(links.owner), onDisk()];
  for (let round = 0; round < 10; round++) await rewriteNotes(editor, 200);
  expect(onDisk()).toBeGreaterThan(empty + 8e6);

  await deleteRoom(editor.link);
  expect(onDisk()).toBeLessThan(empty + 1e5);
});

test.each([
  "UPDATE entries SET changes = '[{'",
  "UPDATE entries SET changes = '[7]'",
  'DELETE FROM entries WHERE seq = 1',
  "UPDATE snapshots SET state = ''",
])('A4: a room whose log is damaged says so, and only its owner can delete it (%s)', async (damage) => {
  const data = temporaryDirectory();
  const first = await serverForTest({ data });
  const { links } = await first.createRoom();
  const editor = await joinRoom(links.edit);
  for (const up of ['y', 'z']) await editor.edit([settings({ up })]);
  await editor.close();
  await first.close();
  const database = new Kysely({ dialect: openSqlite(join(data, 'ballroom.db')).dialect });
  await sql.raw(damage).execute(database);
  await database.destroy();

  const server = await serverForTest({ data, logLevel: 'silent' });
  const linkFor = (role: string) => ({ ...parseLink(links[role]), base: server.url });
  await expect(joinRoom(linkFor('view'))).rejects.toMatchObject({ code: 'corrupt' });
  await expect(deleteRoom(linkFor('edit'))).rejects.toMatchObject({ code: 'forbidden' });
  await deleteRoom(linkFor('owner'));
  expect(await listRooms(server.link)).toEqual([]);
});
