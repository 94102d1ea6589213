import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { decodeColumns, encodeColumns } from '#shared/data/codec';
import { parseLink } from '#shared/protocol/link';
import { readRoomInfo } from '#shared/sync/api';
import { changeColumns, uploadFiles } from '#shared/sync/upload';
import { joinRoom } from '../../server/sdk.ts';
import { joinRoom as joinAsViewer, serverForTest } from '../support/server.ts';
import { documentAt, dumpFrame, pointsOf, storedLayer, useTwoNodes } from '../support/ways.ts';

const { createRoom } = useTwoNodes();
const fixture = () => readFileSync(new URL('../fixtures/exported-v1.ballroom', import.meta.url));
const asFile = (bytes) => [new File([bytes], 'room.ballroom')];

it('exports a whole room without its secrets, and opens it on another server', async () => {
  const { links } = await (await serverForTest()).createRoom('Lesson');
  const room = await joinRoom(links.owner, { name: 'Teacher' });
  const { client } = room;
  await room.upload([
    new File(['x,y,z,w\n1,2,3,7\n4,5,6,8\n'], 'table.csv'),
    new File([dumpFrame(0) + dumpFrame(1)], 'run.dump'),
  ]);
  await room.layer('table.csv').style({ colour: { by: 'value', column: 'w' } });
  await room.addNote({ text: 'The second row', ball: { layer: 'table.csv', id: 1 } });
  await room.saveView({ name: 'Start', caption: 'Both layers', frame: 1 });
  const ids = await client.writeBlob(encodeColumns([{ kind: 'number', values: Uint32Array.of(1) }]));
  const author = { viewer: client.self.id, name: 'Teacher', colour: client.self.colour };
  await room.edit([
    {
      type: 'put',
      collection: 'selections',
      id: 'picked',
      value: { author, layer: 'table.csv', ids, count: 1, effect: 'highlight' },
    },
  ]);
  for (const step of [1, 2]) room.layer('live').push({ positions: [step, 0, 0] });
  await room.present();

  const exported = Buffer.from(await (await client.request('export')).arrayBuffer());
  const original = await documentAt(links.view);
  await room.close();
  const { secrets } = await readRoomInfo(parseLink(links.owner));
  for (const secret of Object.values(secrets)) expect(gunzipSync(exported).includes(secret)).toBe(false);

  const copy = await createRoom();
  await uploadFiles(copy, asFile(exported));
  expect(await documentAt(copy.links.view)).toEqual({
    ...original,
    settings: { ...original.settings, presenter: null },
  });
  expect(await pointsOf(await storedLayer(copy.links.view, 'live'))).toEqual([[2, 0, 0]]);
});

it('opens a room that was exported in format 1', async () => {
  const room = await createRoom();
  await uploadFiles(room, asFile(fixture()));
  const { document, readBlob } = await joinAsViewer(room.links.view);
  expect(document.settings.name).toBe('Lesson');
  expect(Object.values(document.notes)).toMatchObject([{ text: 'The second row', ball: { id: 1 } }]);
  expect(Object.values(document.views)).toMatchObject([{ name: 'Start', frame: 1 }]);
  expect([...decodeColumns(await readBlob(document.selections.picked.ids))[0].values]).toEqual([1]);
  expect(await pointsOf(await storedLayer(room.links.view, 'run.dump'), 1)).toEqual([
    [0, 0, 1],
    [1, 62, 1],
  ]);
  await changeColumns(room, 'table.csv', ['w', 'y', 'z']);
  expect(await pointsOf(await storedLayer(room.links.view, 'table.csv'))).toEqual([
    [7, 2, 3],
    [8, 5, 6],
  ]);
});

const altered = (from: string, to: string) =>
  gzipSync(Buffer.from(gunzipSync(fixture()).toString('latin1').replace(from, to), 'latin1'));

it.each([
  ['from a newer version', () => altered('"version":1', '"version":9'), 'newer-data', /format 9.*Upgrade/],
  ['that was cut off', () => fixture().subarray(0, -200), 'unreadable', /not a whole exported room/],
  ['with an altered blob', () => altered('4,5,6,8', '4,5,6,9'), 'unreadable', /missing or altered/],
  ['that is something else', () => 'x,y,z\n1,2,3\n', 'unreadable', /not a whole exported room/],
])('refuses a file %s, and keeps nothing of it', async (_, bytes, code, message) => {
  const room = await createRoom();
  const before = await documentAt(room.links.view);
  await expect(uploadFiles(room, asFile(bytes()))).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect(await documentAt(room.links.view)).toEqual(before);
  expect(await room.blobNames()).toEqual([]);
});
