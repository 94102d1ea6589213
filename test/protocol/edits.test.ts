import { afterAll, beforeAll, expect, test } from 'vitest';
import { createLayer } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { RunningServer } from '../../server/index.ts';
import { joinRaw } from '../support/raw-socket.ts';
import { addLayer, noteBy, patch, put, remove, settings, signed } from '../support/records.ts';
import { joinRoom, nextEvent, startTestServer, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

const scale = (value: number) => [patch('styles', 'one', { scale: value })];
const logOf = (room: string) => server.context.store.log(room).entriesAfter(0);

test('E1, E4: an edit shows at once, is in the log when acknowledged, and reaches everyone', async () => {
  const { id, links } = await server.createRoom();
  const [editor, viewer] = [await joinRoom(links.edit), await joinRoom(links.view)];
  await addLayer(editor, 'one');
  const spin = { rate: [0, 1, 0], at: editor.now() };
  const stored = editor.edit([patch('layers', 'one', { spin })]);
  expect([editor.document.layers.one.spin, editor.status]).toEqual([spin, 'saving']);

  await stored;
  expect((await logOf(id)).at(-1).changes).toEqual([patch('layers', 'one', { spin })]);
  await until(viewer, () => viewer.document.layers.one?.spin);
  expect(viewer.document).toEqual(editor.document);
});

test('E1: edits to different fields both stay, and removing a layer takes what hangs on it', async () => {
  const { links } = await server.createRoom();
  const [a, b] = [await joinRoom(links.edit), await joinRoom(links.edit)];
  await addLayer(a, 'one');
  const balls = [0, 1].map((id) => ({ layer: 'one', id }));
  await Promise.all([a.edit(scale(2)), b.edit([patch('styles', 'one', { opacity: 0.5 })])]);
  await a.edit([put('measurements', 'gap', signed(a, { balls }))]);
  expect(a.document.styles.one).toEqual({ scale: 2, opacity: 0.5 });

  await a.edit([remove('layers', 'one')]);
  expect([a.document.styles, a.document.measurements]).toEqual([{}, {}]);
  await expect(b.edit([patch('layers', 'one', { name: 'Late' })])).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('E2: a repeated number is skipped, and a gap is refused without using one up', async () => {
  const { id, links } = await server.createRoom();
  const raw = await joinRaw(links.edit);
  for (const [n, value] of [
    [1, 1],
    [1, 9],
    [3, 9],
    [2, 2],
  ])
    raw.send({ type: 'edit', n, changes: scale(value) });

  expect((await raw.next('unsaved')).code).toBe('out-of-order');
  await expect
    .poll(async () => (await logOf(id)).map(({ changes }) => changes))
    .toEqual([scale(1), scale(2)]);
});

test('E3: a rejection undoes the whole edit, uses up its number, and is told to its sender alone', async () => {
  const { links } = await server.createRoom();
  const [editor, witness] = [await joinRoom(links.edit), await joinRaw(links.view)];
  const told = nextEvent(editor, 'error');
  const [bad, good] = [
    editor.edit([...scale(5), settings({ name: 'Mine' })]),
    editor.edit([settings({ up: 'z' })]),
  ];

  await expect(bad).rejects.toMatchObject({ code: 'forbidden' });
  await good;
  expect((await told).message).toContain('owner');
  expect([editor.document.styles, editor.document.settings.up]).toEqual([{}, 'z']);
  expect(await witness.next('committed')).toEqual({
    type: 'committed',
    seq: 1,
    edits: [{ changes: [settings({ up: 'z' })] }],
  });
});

test('E3: changes that break the schema are rejected by the server, and before they show by the client', async () => {
  const { links } = await server.createRoom();
  const [raw, editor] = [await joinRaw(links.edit), await joinRoom(links.edit)];
  const wrong = [
    scale(-1),
    [patch('styles', 'constructor', {})],
    [patch('secrets', 'a', {})],
    [patch('layers', 'a', { z: 1 })],
  ];
  for (const [index, changes] of wrong.entries()) {
    raw.send({ type: 'edit', n: index + 1, changes });
    expect((await raw.next('committed')).edits).toMatchObject([
      { n: index + 1, rejection: { code: 'invalid' } },
    ]);
    await expect(editor.edit(changes)).rejects.toMatchObject({ code: 'invalid' });
  }
  await expect(editor.edit(scale(Number.POSITIVE_INFINITY).concat(scale(0)))).rejects.toThrow(
    '1.fields.scale',
  );
  expect(editor.document.styles).toEqual({});
});

test('E5: edits whose answers were lost are settled on return, and none is applied twice', async () => {
  const { id, links } = await server.createRoom();
  const tunnel = await openTunnel(server.port);
  const [editor, other] = [await joinRoom(tunnel.reroute(links.edit)), await joinRoom(links.edit)];
  tunnel.deaf = true;
  const [refused, stored] = [editor.edit([settings({ name: 'Mine' })]), editor.edit(scale(2))];
  await until(other, () => other.document.styles.one);
  await other.edit(scale(3));
  tunnel.cut();
  tunnel.deaf = false;
  const unsent = editor.edit([settings({ up: 'z' })]);

  await expect(refused).rejects.toMatchObject({ code: 'forbidden' });
  await Promise.all([stored, unsent]);
  expect(editor.document.styles.one.scale).toBe(3);
  expect(await logOf(id)).toHaveLength(3);
});

test('E5: the welcome gives the last number and the missed rejections', async () => {
  const { links } = await server.createRoom();
  const client = randomId(16);
  const first = await joinRaw(links.view, { client });
  first.send({ type: 'edit', n: 1, changes: scale(2) });
  await first.next('committed');

  const { welcome } = await joinRaw(links.view, { client, since: 0 });
  expect(welcome).toMatchObject({ n: 1, seq: 0, rejections: [{ n: 1, code: 'forbidden' }] });
});

test('E2: a script that edits far more than the window and closes at once loses nothing', async () => {
  const { id, links } = await server.createRoom();
  const script = await joinRoom(links.edit);
  for (let value = 1; value <= 1000; value++) script.edit(scale(value));
  await script.close();

  expect(await logOf(id)).toHaveLength(1000);
  expect((await joinRoom(links.view)).document.styles.one.scale).toBe(1000);
});

test('E8: an edit can name only blobs that are in its own room', async () => {
  const [here, there] = [await server.createRoom(), await server.createRoom()];
  const manifest = await addLayer(await joinRoom(there.links.edit), 'one');
  const editor = await joinRoom(here.links.edit);

  await expect(editor.edit([put('layers', 'one', createLayer('', manifest, 1))])).rejects.toMatchObject({
    code: 'not-found',
  });
  await expect(editor.readBlob(manifest)).rejects.toMatchObject({ code: 'not-found' });
});

test('R2: nobody writes in another name, or changes what another wrote, but editors resolve and remove', async () => {
  const { links } = await server.createRoom();
  const [author, owner] = [await joinRoom(links.edit), await joinRoom(links.owner)];
  await author.edit([put('notes', 'note', noteBy(author))]);
  for (const change of [
    put('notes', 'forged', noteBy(author)),
    put('notes', 'note', noteBy(owner)),
    patch('notes', 'note', { text: 'Words that they never said' }),
    patch('notes', 'note', { author: noteBy(owner).author }),
  ]) {
    await expect(owner.edit([change])).rejects.toMatchObject({ code: 'forbidden' });
  }
  await expect(author.edit([patch('notes', 'note', { author: noteBy(owner).author })])).rejects.toThrow(
    'author',
  );

  await author.edit([patch('notes', 'note', { text: 'Better' })]);
  await owner.edit([
    patch('notes', 'note', { resolved: true }),
    put('replies', 'yes', signed(owner, { note: 'note', text: 'Yes' })),
  ]);
  await owner.edit([remove('notes', 'note')]);
  expect(owner.document.replies).toEqual({});
  await expect(owner.edit([put('notes', 'note', noteBy(author, 'Changed on the way'))])).rejects.toThrow(
    'name',
  );
  await expect(
    author.edit([put('replies', 'late', signed(author, { note: 'note', text: '' }))]),
  ).rejects.toThrow('removed');
});

test('selections, measurements, notes and views reach a late joiner, with their text as it was written', async () => {
  const { links } = await server.createRoom();
  const owner = await joinRoom(links.owner);
  const text = "<img src=x onerror=1> '); DROP TABLE rooms; \u0000 \ud800 é";
  const ids = await owner.writeBlob(Uint8Array.of(1, 2, 3));
  const { camera, author } = noteBy(owner);
  await owner.edit([
    settings({ name: text }),
    put('selections', owner.self.id, { author, layer: 'one', ids, count: 3, effect: 'isolate' }),
    put('measurements', 'angle', signed(owner, { balls: [1, 'CA', 3].map((id) => ({ layer: 'one', id })) })),
    put('notes', 'note', noteBy(owner, text)),
    put('views', 'view', {
      name: text,
      caption: text,
      order: 1,
      camera,
      frame: 2,
      styles: { one: { scale: 2 } },
    }),
  ]);

  const viewer = await joinRoom(links.view);
  expect(viewer.document).toEqual(owner.document);
  expect(await viewer.readBlob(ids)).toEqual(Uint8Array.of(1, 2, 3));
  expect((await server.context.rooms.list()).map(({ name }) => name)).toContain(text);
});
