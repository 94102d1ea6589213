import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, readdirSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createRoom, deleteRoom, linksOf, listRooms, replaceLink } from '#shared/sync/api';
import { joinRaw } from '../support/raw-socket.ts';
import { addLayer, noteBy, put } from '../support/records.ts';
import { checkLog } from '../support/room-log.ts';
import { joinRoom, nextEvent, serverForTest, temporaryDirectory } from '../support/server.ts';
import { startServerProcess } from '../support/server-process.ts';

test('E6: a process whose writes fail says that the disk is full, damages nothing and recovers', async () => {
  const data = temporaryDirectory();
  const server = await startServerProcess(data);
  const limitFiles = (bytes: string) => execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const room = await createRoom(server.link, { name: 'Room' });
  const links = linksOf(server.link.base, room);
  const editor = await joinRoom(links.edit);
  const manifest = await addLayer(editor, 'one');
  const files = readdirSync(join(data, 'blobs', room.id));
  limitFiles('1000');
  const told = nextEvent(editor, 'error');
  const edits = ['a', 'b', 'c'].map((name) =>
    editor.edit([put('notes', name, noteBy(editor, 'x'.repeat(4000)))]),
  );

  expect((await told).code).toBe('storage-full');
  await expect(editor.writeBlob(randomBytes(5000))).rejects.toMatchObject({ code: 'storage-full' });
  expect(readdirSync(join(data, 'blobs', room.id))).toEqual(files);
  const viewer = await joinRoom(links.view);
  expect([viewer.document.notes, (await viewer.readBlob(manifest)).length > 0]).toEqual([{}, true]);

  limitFiles('unlimited');
  await Promise.all([...edits, editor.writeBlob(randomBytes(5000))]);
  await server.stop('SIGKILL');
  const { store } = (await serverForTest({ data })).context;
  expect((await checkLog(store, room.id, 'Room')).document).toEqual(editor.document);
});

const readiness = async ({ link }) => (await fetch(`${link.base}api/ready`)).status;
const ownerOf = ({ link }, room) => ({ base: link.base, room: room.id, secret: room.secrets.owner });
const namesOn = async ({ link }) => (await listRooms(link)).map(({ name }) => name);

/** A file system of 40 MB, mounted where only the servers that are started on it can see it. */
async function smallDisk() {
  const data = temporaryDirectory();
  const script = 'mount -t tmpfs -o size=40m disk "$0" && echo && exec cat';
  const keeper = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, data]);
  onTestFinished(() => void keeper.kill());
  await once(keeper.stdout, 'data');
  const path = `/proc/${keeper.pid}/root${data}`;
  const free = () => statfsSync(path).bavail * statfsSync(path).bsize;
  const enter = ['nsenter', `--target=${keeper.pid}`, '--user', '--mount', '--preserve-credentials'];
  return {
    free,
    start: () => startServerProcess(data, enter),
    fill: () => appendFileSync(join(path, 'filler'), Buffer.alloc(free())),
  };
}

test.each(['SIGTERM', 'SIGKILL'] as const)(
  'on a disk that a log has filled, after %s, a server starts, shows rooms and deletes them',
  async (signal) => {
    const disk = await smallDisk();
    const first = await disk.start();
    const [kept, large] = [
      await createRoom(first.link, { name: 'Kept' }),
      await createRoom(first.link, { name: 'Large' }),
    ];
    const manifest = await addLayer(await joinRoom(ownerOf(first, kept)), 'one');
    const raw = await joinRaw(linksOf(first.link.base, large).edit);
    const editor = { self: { id: raw.welcome.viewer } };
    const note = (index: number) =>
      put('notes', `n${index}`, noteBy(editor, randomBytes(2000).toString('hex')));
    for (let n = 1; !raw.heard.some(({ type }) => type === 'unsaved'); n++) {
      raw.send({ type: 'edit', n, changes: Array.from({ length: 100 }, (_, index) => note(index)) });
      await raw.next('committed', 'unsaved');
    }
    disk.fill();
    expect(await readiness(first)).toBe(503);
    await first.stop(signal);
    disk.fill();

    const server = await disk.start();
    disk.fill();
    const viewer = await joinRoom({ ...ownerOf(server, kept), secret: kept.secrets.view });
    expect([(await viewer.readBlob(manifest)).length > 0, await readiness(server)]).toEqual([true, 503]);
    await replaceLink(ownerOf(server, kept), 'edit');
    await deleteRoom(ownerOf(server, large));
    expect([await namesOn(server), await readiness(server)]).toEqual([['Kept'], 200]);
    expect(disk.free()).toBeGreaterThan(20e6);
    await addLayer(await joinRoom(ownerOf(server, kept)), 'two');
  },
);

test('a room that is deleted while no byte can be written stays deleted', async () => {
  const data = temporaryDirectory();
  const full = ['prlimit', '--fsize=0:'];
  const first = await startServerProcess(data);
  const rooms = [
    await createRoom(first.link, { name: 'Kept' }),
    await createRoom(first.link, { name: 'Gone' }),
  ];
  await addLayer(await joinRoom(ownerOf(first, rooms[1])), 'one');
  await first.stop('SIGTERM');

  const server = await startServerProcess(data, full);
  const told = nextEvent(await joinRoom(ownerOf(server, rooms[1])), 'error');
  await deleteRoom(ownerOf(server, rooms[1]));
  expect([(await told).code, await namesOn(server), await readiness(server)]).toEqual([
    'no-room',
    ['Kept'],
    503,
  ]);
  expect(readdirSync(join(data, 'blobs'))).not.toContain(rooms[1].id);
  await server.stop('SIGKILL');

  const healed = await startServerProcess(data);
  await expect(joinRoom(ownerOf(healed, rooms[1]))).rejects.toMatchObject({ code: 'no-room' });
  await expect.poll(() => readdirSync(data).filter((name) => name.startsWith('deleted-'))).toEqual([]);
  expect([await namesOn(healed), await readiness(healed)]).toEqual([['Kept'], 200]);
});
