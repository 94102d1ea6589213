import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRoom, linksOf } from '#shared/sync/api';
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
