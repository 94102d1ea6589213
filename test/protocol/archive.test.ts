import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { extract, pack } from 'tar-stream';
import { expect, it } from 'vitest';
import { decodeColumns } from '#shared/chunks/codec';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { parseLink } from '#shared/protocol/link';
import { readRoomInfo, replaceLink, requestRoom } from '#shared/sync/api';
import { readAgain, uploadFiles } from '#shared/sync/upload';
import { hashOf } from '../../server/blobs/packing.ts';
import { joinRoom } from '../../server/sdk.ts';
import { addLayer, noteBy, put, signed } from '../support/records.ts';
import { joinRoom as joinAsViewer, serverForTest, until } from '../support/server.ts';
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
  await room.close();
  const original = await documentAt(links.view);
  const { secrets } = await readRoomInfo(parseLink(links.owner));
  for (const secret of Object.values(secrets)) expect(gunzipSync(exported).includes(secret)).toBe(false);

  const copy = await createRoom();
  await uploadFiles(await joinAsViewer(copy.links.owner), asFile(exported));
  expect(await documentAt(copy.links.view)).toEqual({
    ...original,
    settings: { ...original.settings, presenter: null },
  });
  expect(await pointsOf(await storedLayer(copy.links.view, 'live'))).toEqual([[2, 0, 0]]);
});

it('opens a room that was exported in format 1', async () => {
  const room = await createRoom();
  await uploadFiles(await joinAsViewer(room.links.owner), asFile(fixture()));
  const { document, readBlob } = await joinAsViewer(room.links.view);
  expect(document.settings.name).toBe('Lesson');
  expect(Object.values(document.notes)).toMatchObject([{ text: 'The second row', ball: { id: 1 } }]);
  expect(Object.values(document.views)).toMatchObject([{ name: 'Start', frame: 1 }]);
  expect([...decodeColumns(await readBlob(document.selections.picked.ids))[0].values]).toEqual([1]);
  expect(await pointsOf(await storedLayer(room.links.view, 'run.dump'), 1)).toEqual([
    [0, 0, 1],
    [1, 62, 1],
  ]);
  await readAgain(room, 'table.csv', { columns: ['w', 'y', 'z'] });
  expect(await pointsOf(await storedLayer(room.links.view, 'table.csv'))).toEqual([
    [7, 2, 3],
    [8, 5, 6],
  ]);
});

const exportOf = async (client) => Buffer.from(await (await client.request('export')).arrayBuffer());

async function entriesOf(archive) {
  const entries = [];
  for await (const entry of Readable.from([gunzipSync(archive)]).pipe(extract())) {
    entries.push([entry.header.name, await buffer(entry)]);
  }
  return entries;
}

async function packed(entries) {
  const tar = pack();
  for (const [name, bytes] of entries) tar.entry({ name }, bytes);
  tar.finalize();
  return gzipSync(await buffer(tar), { level: 1 });
}

it('gives the records that join others new ids, and keeps what refers to what', async () => {
  async function measuredRoom(seed) {
    const owner = await joinAsViewer((await createRoom()).links.owner);
    await addLayer(owner, 'file-1', seed);
    const note = noteBy(owner, `Note ${seed}`);
    const ball = (id) => ({ layer: 'file-1', id });
    const selection = {
      author: note.author,
      layer: 'file-1',
      ids: await owner.writeBlob(Uint8Array.of(seed)),
      count: 1,
      effect: 'hide',
    };
    await owner.edit([
      put('styles', 'file-1', { scale: seed }),
      put('notes', 'n', { ...note, ball: ball(0) }),
      put('replies', 'r', signed(owner, { note: 'n', text: `Reply ${seed}` })),
      put('measurements', 'm', signed(owner, { balls: [ball(0), ball(1)] })),
      put('selections', 's', selection),
      put('questions', 'q', signed(owner, { text: `Question ${seed}`, revealed: false })),
      put('views', 'v', {
        name: 'Start',
        caption: '',
        order: 0,
        camera: note.camera,
        frame: 0,
        styles: { 'file-1': { scale: seed } },
        selections: { s: selection },
      }),
    ]);
    return owner;
  }
  const [a, b] = [await measuredRoom(1), await measuredRoom(2)];
  const before = a.document;
  const [{ layer }] = await uploadFiles(a, asFile(await exportOf(b)));
  await until(a, () => a.document.layers[layer]);
  const added = (collection) =>
    Object.entries(a.document[collection]).filter(([id]) => !before[collection][id]);
  const [[note]] = added('notes');
  const [[selection]] = added('selections');

  expect(a.document).toMatchObject(before);
  expect(added('layers')).toMatchObject([
    [layer, { manifest: b.document.layers['file-1'].manifest, createdAt: 2 }],
  ]);
  expect(added('questions')).toEqual([]);
  expect(added('styles')).toEqual([[layer, { scale: 2 }]]);
  expect(a.document.notes[note]).toMatchObject({ text: 'Note 2', ball: { layer } });
  expect(added('replies')[0][1]).toMatchObject({ note });
  expect(added('measurements')[0][1].balls).toMatchObject([{ layer }, { layer }]);
  expect(added('views')[0][1]).toMatchObject({
    order: 1,
    styles: { [layer]: { scale: 2 } },
    selections: { [selection]: { layer } },
  });
});

it("lets an edit link neither rename the room nor write as someone in it, and keeps authors' names", async () => {
  const room = await createRoom();
  const owner = await joinAsViewer(room.links.owner);
  const { name } = owner.document.settings;
  const [[, index], ...blobs] = await entriesOf(fixture());
  const forged = JSON.parse(index);
  const [note] = Object.values(forged.document.notes);
  note.author.viewer = owner.self.id;
  forged.document.answers[owner.self.id] = { question: 'asked', ball: null };
  await uploadFiles(room, asFile(await packed([['room.json', JSON.stringify(forged)], ...blobs])));
  const document = await documentAt(room.links.view);

  expect(document.settings.name).toBe(name);
  expect(Object.values(document.notes)).toMatchObject([{ author: { name: note.author.name } }]);
  expect(JSON.stringify(document)).not.toContain(owner.self.id);
});

it('stores only the blobs that the room needs, in whatever order they come', async () => {
  const [index, ...blobs] = await entriesOf(fixture());
  const spare = Buffer.from('Nothing names this.');
  const room = await createRoom();
  await uploadFiles(
    room,
    asFile(await packed([index, [`blobs/${hashOf(spare)}`, spare], ...blobs.toReversed()])),
  );
  expect(await room.blobNames()).toEqual(
    expect.arrayContaining(blobs.map(([name]) => name.slice('blobs/'.length))),
  );
  expect(await room.blobNames()).not.toContain(hashOf(spare));
});

it('gives the turn of an unread export to the next, and keeps one for other rooms', async () => {
  const server = await serverForTest({ logLevel: 'silent', limits: { silence: 500, beatInterval: 100 } });
  const [busy, other] = [await server.createRoom(), await server.createRoom()];
  const editor = await joinAsViewer(busy.links.edit);
  const ids = await editor.writeBlob(randomBytes(12e6));
  await editor.edit([
    put('selections', 's', { author: noteBy(editor).author, layer: 'a', ids, count: 1, effect: 'hide' }),
  ]);
  const unread = await Promise.all(Array.from({ length: 15 }, () => editor.request('export')));

  expect(await entriesOf(await exportOf(await joinAsViewer(other.links.view)))).toHaveLength(1);
  expect(await entriesOf(await exportOf(editor))).toHaveLength(2);
  const outcomes = await Promise.allSettled(unread.map((response) => response.arrayBuffer()));
  expect(outcomes.map(({ status }) => status)).toContain('rejected');
});

it('ends the exports of a replaced link, those that wait for their turn too', async () => {
  const { links } = await (await serverForTest({ logLevel: 'silent' })).createRoom();
  const [editor, viewer] = [await joinAsViewer(links.edit), parseLink(links.view)];
  const ids = await editor.writeBlob(randomBytes(12e6));
  await editor.edit([
    put('selections', 's', { author: noteBy(editor).author, layer: 'a', ids, count: 1, effect: 'hide' }),
  ]);
  const unread = await Promise.all(Array.from({ length: 15 }, () => requestRoom(viewer, 'export')));
  const waiting = requestRoom(viewer, 'export').catch((error) => error);
  await readRoomInfo(viewer);
  await replaceLink(parseLink(links.owner), 'view');

  expect((await waiting).code).toMatch(/link-replaced|unauthorised/);
  await expect(unread[0].arrayBuffer()).rejects.toThrow();
});

const padded = async () => packed([...(await entriesOf(fixture())), ['blobs/spare', Buffer.alloc(2 ** 27)]]);

const altered = (from: string, to: string) =>
  gzipSync(Buffer.from(gunzipSync(fixture()).toString('latin1').replace(from, to), 'latin1'));

it.each([
  ['from a newer version', () => altered('"version":1', '"version":9'), 'newer-data', /format 9.*Upgrade/],
  ['that was cut off', () => fixture().subarray(0, -200), 'unreadable', /not a whole exported room/],
  ['with an altered blob', () => altered('4,5,6,8', '4,5,6,9'), 'unreadable', /missing or altered/],
  ['that expands to what nothing names', padded, 'unreadable', /the room does not use/],
  ['that is something else', () => 'x,y,z\n1,2,3\n', 'unreadable', /not a whole exported room/],
])('refuses a file %s, and keeps nothing of it', async (_, bytes, code, message) => {
  const room = await createRoom();
  const before = await documentAt(room.links.view);
  await expect(uploadFiles(room, asFile(await bytes()))).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect(await documentAt(room.links.view)).toEqual(before);
  expect(await room.blobNames()).toEqual([]);
});

it('waits for a file that is being read, and says so if that takes too long', async () => {
  const server = await serverForTest({ limits: { importWait: 1000 } });
  const { id, links } = await server.createRoom();
  const { rooms } = server.context;
  const room = await joinRoom(links.edit);
  await room.upload([new File(['x,y,z\n1,2,3\n4,5,6\n'], 'table.csv')]);
  await room.close();
  const ask = async (path) =>
    Buffer.from(await (await requestRoom(parseLink(links.view), path)).arrayBuffer());
  const picture = await ask('picture.png?size=64x64');
  const [[layer, value]] = Object.entries((await rooms.document(id)).layers);
  await rooms.commit(id, [{ type: 'remove', collection: 'layers', id: layer }]);
  const { name, manifest } = value;
  await rooms.publishNotice(id, { kind: 'import', layer, name, manifest, progress: 0.4, error: null });

  const paths = ['export', 'export.html', 'picture.png?size=64x64'];
  expect(await ask('picture.png?size=64x64&draft=1')).not.toEqual(picture);
  const refusal = { code: 'conflict', message: expect.stringContaining('still being read, at 40%') };
  await Promise.all(paths.map((path) => expect(ask(path)).rejects.toMatchObject(refusal)));

  const answers = Promise.all(paths.map(ask));
  await ask('document');
  await rooms.commit(id, [{ type: 'put', collection: 'layers', id: layer, value }]);
  const [archive, html, later] = await answers;
  expect(gunzipSync(archive).includes(`blobs/${manifest}`)).toBe(true);
  expect(html.includes('id="blobs/')).toBe(true);
  expect(later).toEqual(picture);
});
