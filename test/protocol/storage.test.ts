import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Kysely, sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { openDataset } from '#shared/chunks/open-dataset';
import { formatLink } from '#shared/protocol/link';
import { createRoom, linksOf, listRooms, request } from '#shared/sync/api';
import { startServer } from '../../server/index.ts';
import { openSqlite } from '../../server/store/sqlite.ts';
import { Store } from '../../server/store/store.ts';
import { addLayer, noteBy, patch, put } from '../support/records.ts';
import { checkLog } from '../support/room-log.ts';
import { joinRoom, nextEvent, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

const RELEASED_VERSIONS = [1];

function copyOfFixture(version: number) {
  const data = temporaryDirectory();
  cpSync(new URL(`../fixtures/stored-room-${version}`, import.meta.url), data, { recursive: true });
  return { data, ...JSON.parse(readFileSync(join(data, 'expected.json'), 'utf8')) };
}

async function runSql(data: string, statement: string): Promise<void> {
  const database = new Kysely({ dialect: openSqlite(join(data, 'ballroom.db')).dialect });
  await sql.raw(statement).execute(database);
  await database.destroy();
}

test.each(RELEASED_VERSIONS)(
  'a room stored by format %i opens whole, by its old link, and takes edits',
  async (version) => {
    const { data, room, secret, document, x } = copyOfFixture(version);
    const editor = await joinRoom(formatLink({ base: (await serverForTest({ data })).url, room, secret }));
    const frame = await (await openDataset(editor.document.layers.balls.manifest, editor.readBlob)).frame(0);

    expect(editor.document).toMatchObject(document);
    expect([...(await frame.positions(0).load()).x].sort()).toEqual(x);
    await editor.edit([patch('notes', 'note', { resolved: true })]);
  },
);

test("the log of a room that was stored by format 1 counts in the room's size, and its space can be given back", async () => {
  const { data } = copyOfFixture(1);
  await runSql(data, "UPDATE entries SET changes = changes || printf('%.*c', 1000000, ' ')");
  const server = await serverForTest({ data });
  const [{ id, bytes }] = await listRooms(server.link, { sizes: true });
  expect(bytes).toBeGreaterThan(1e6);

  await server.context.rooms.delete(id);
  expect(statSync(join(data, 'ballroom.db')).size).toBeLessThan(200_000);
});

test('a database from a newer version is refused, and not a byte of it changes', async () => {
  const { data } = copyOfFixture(1);
  await runSql(data, "INSERT INTO kysely_migration VALUES ('9999-later', '2099-01-01')");
  const before = readFileSync(join(data, 'ballroom.db'));

  await expect(startServer({ data })).rejects.toMatchObject({ code: 'newer-data' });
  expect(readFileSync(join(data, 'ballroom.db')).equals(before)).toBe(true);
});

test('a room from a newer version is refused, and a file that is no database is named', async () => {
  const { data, room, secret } = copyOfFixture(1);
  await runSql(data, "UPDATE snapshots SET state = json_set(state, '$.version', 999)");
  const server = await serverForTest({ data });
  await expect(joinRoom({ base: server.url, room, secret })).rejects.toMatchObject({ code: 'newer-data' });

  const other = temporaryDirectory();
  writeFileSync(join(other, 'ballroom.db'), 'Not a database. '.repeat(100));
  await expect(startServer({ data: other })).rejects.toThrow('ballroom.db cannot be opened');
});

test('E6: a full database says so, keeps the edits unsaved, and stores each once when there is room', async () => {
  const database = openSqlite(join(temporaryDirectory(), 'ballroom.db'));
  const store = await Store.open(database);
  onTestFinished(() => store.close());
  const allowPages = (count: number) =>
    sql.raw(`PRAGMA max_page_count = ${count}`).execute(new Kysely({ dialect: database.dialect }));
  const { bus, blobs } = (await serverForTest()).context;
  const { id, links } = await (
    await serverForTest({ backends: { store, bus, blobs }, logLevel: 'silent' })
  ).createRoom();
  const editor = await joinRoom(links.edit);
  await allowPages(1);
  const told = nextEvent(editor, 'error');
  const edits = ['a', 'b', 'c'].map((name) =>
    editor.edit([put('notes', name, noteBy(editor, 'x'.repeat(4000)))]),
  );

  expect(await told).toMatchObject({
    code: 'storage-full',
    message: expect.stringContaining('disk is full'),
  });
  const viewer = await joinRoom(links.view);
  expect([editor.status, viewer.document.notes]).toEqual(['unsaved', {}]);
  await allowPages(1e6);
  await Promise.all(edits);
  await until(viewer, () => viewer.document.notes.c);
  expect((await checkLog(store, id, 'Room')).entries).toHaveLength(3);
});

test('a backup of a running server restores its rooms and links, and clients that were ahead carry on', async () => {
  const server = await serverForTest();
  const room = await createRoom(server.link, { name: 'Kept', source: 'a.pdb' });
  const tunnel = await openTunnel(server.port);
  const editor = await joinRoom(tunnel.reroute(linksOf(server.url, room).edit));
  const manifest = await addLayer(editor, 'one');
  const backup = temporaryDirectory();
  writeFileSync(
    join(backup, 'ballroom.db'),
    Buffer.from(await (await request(server.link, 'backup')).arrayBuffer()),
  );
  cpSync(join(server.context.dataDirectory, 'blobs'), join(backup, 'blobs'), { recursive: true });
  await editor.edit([patch('styles', 'later', { scale: 2 })]);

  const restored = await serverForTest({ data: backup });
  tunnel.target = restored.port;
  await server.close();
  await editor.edit([patch('styles', 'one', { scale: 3 })]);
  expect(editor.document.styles).toEqual({ one: { scale: 3 } });
  expect((await editor.readBlob(manifest)).length).toBeGreaterThan(0);
  expect(await listRooms(restored.link, { source: 'b.pdb' })).toEqual([]);
  const [listed] = await listRooms(restored.link, { source: 'a.pdb', sizes: true });
  expect([listed.secrets, listed.bytes > 0]).toEqual([room.secrets, true]);
});

test('metrics count connections and edits, and readiness follows the database', async () => {
  const server = await serverForTest({ logLevel: 'silent' });
  await addLayer(await joinRoom((await server.createRoom()).links.edit), 'one');
  const statuses = () =>
    Promise.all(['health', 'ready'].map(async (name) => (await fetch(`${server.url}api/${name}`)).status));
  const lines = (await (await request(server.link, 'metrics')).text()).split('\n');

  expect(lines).toEqual(
    expect.arrayContaining(['ballroom_connections 1', 'ballroom_open_rooms 1', 'ballroom_edits_total 1']),
  );
  expect(await statuses()).toEqual([200, 200]);
  await server.context.store.close();
  expect(await statuses()).toEqual([200, 503]);
});
