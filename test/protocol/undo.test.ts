import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { idColumn } from '#shared/data/id-finder';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { nameBlob } from '#shared/sync/name-blob';
import { messages } from '../../client/state/messages.ts';
import { createPageState } from '../../client/state/page-state.ts';
import type { RunningServer } from '../../server/index.ts';
import { addLayer, noteBy, patch, put, remove, settings, signed, storeBalls } from '../support/records.ts';
import { allSaved, joinRoom, startTestServer, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

async function twoEditors() {
  const { links } = await server.createRoom();
  const tunnel = await openTunnel(server.port);
  const me = await joinRoom(tunnel.reroute(links.edit));
  const page = createPageState(me);
  const edit = (changes, options?) => {
    page.change(changes, options);
    return allSaved(me);
  };
  messages.value = [];
  return { me, page, edit, other: await joinRoom(links.edit), tunnel };
}

const said = () => messages.value.map(({ text }) => text).join();
const style = (fields: object) => [patch('styles', 'one', fields)];

test('E7: undo and redo walk my own edits, and a new edit ends the redo', async () => {
  const { me, page, edit } = await twoEditors();
  expect(page.canUndo.value).toBe(false);
  page.change(style({ scale: 2 }));
  page.change([...style({ scale: 3 }), settings({ up: 'z' })]);
  await page.undo();
  expect([me.document.styles.one.scale, me.document.settings.up]).toEqual([2, null]);
  await page.undo();
  expect([me.document.styles.one.scale, page.canUndo.value]).toEqual([null, false]);
  await page.redo();
  expect([me.document.styles.one.scale, page.canRedo.value]).toEqual([2, true]);
  await edit(style({ opacity: 1 }));
  expect(page.canRedo.value).toBe(false);
});

test('E7: undo leaves a field that someone changed since, even if I had not heard of it', async () => {
  const { me, page, edit, other, tunnel } = await twoEditors();
  await edit(style({ scale: 2, opacity: 0.5 }));
  tunnel.deaf = true;
  await other.edit(style({ scale: 7 }));
  const undone = page.undo();
  await until(other, () => other.document.styles.one.opacity === null);
  tunnel.cut();
  tunnel.deaf = false;
  await undone;

  expect(me.document.styles.one).toEqual({ scale: 7, opacity: null });
});

test('undo brings back the value that my edit really replaced, and stops at a step that is overtaken', async () => {
  const { me, page, edit, other } = await twoEditors();
  await other.edit(style({ scale: 5 }));
  await edit(style({ scale: 2 }));
  await edit(style({ opacity: 0.1 }));
  await other.edit(style({ opacity: 0.9 }));
  await until(me, () => me.document.styles.one.opacity === 0.9);
  await page.undo();
  expect(me.document.styles.one).toEqual({ scale: 2, opacity: 0.9 });
  expect(said()).toContain('can no longer be undone');
  await page.undo();

  expect(me.document.styles.one).toEqual({ scale: 5, opacity: 0.9 });
});

test("E7, R2: undoing a layer's removal brings back its style and other people's measurements", async () => {
  const { me, page, edit, other } = await twoEditors();
  await addLayer(other, 'one');
  const balls = [0, 1].map((id) => ({ layer: 'one', id }));
  await other.edit([...style({ scale: 2 }), put('measurements', 'gap', signed(other, { balls }))]);
  await until(me, () => me.document.measurements.gap);
  const before = me.document;

  await edit([remove('layers', 'one')]);
  await page.undo();
  expect(me.document).toEqual(before);
  await page.redo();
  expect([me.document.layers, me.document.measurements]).toEqual([{}, {}]);
});

test('E7: undo does not take away a note that someone has replied to', async () => {
  const { me, page, edit, other } = await twoEditors();
  await edit([put('notes', 'answered', noteBy(me))]);
  await other.edit([put('replies', 'reply', signed(other, { note: 'answered', text: 'Yes' }))]);
  await edit([put('notes', 'alone', noteBy(me))]);
  await page.undo();
  await page.undo();

  expect(Object.keys({ ...me.document.notes, ...me.document.replies })).toEqual(['answered', 'reply']);
});

test('presenting, a refused edit and one marked so are not steps of undo', async () => {
  const { page, edit } = await twoEditors();
  page.following.present();
  await edit([settings({ name: 'Mine' })]);
  await edit(style({ scale: 2 }), { undoable: false });

  expect(page.canUndo.value).toBe(false);
});

test('shared and private steps come back in the order that they were made', async () => {
  const { me, page, edit } = await twoEditors();
  const scales = () => [page.document.value, me.document].map(({ styles }) => styles.one.scale);
  await edit(style({ scale: 2 }));
  await edit(style({ scale: 3 }), { audience: 'me' });
  await edit(style({ scale: 4 }));
  await edit(style({ scale: 4 }));
  expect([scales(), page.differs.value]).toEqual([[4, 4], false]);
  await page.undo();
  expect([scales(), page.differs.value]).toEqual([[3, 2], true]);
  await page.undo();
  expect([scales(), page.differs.value]).toEqual([[2, 2], false]);
  await page.redo();
  expect(scales()).toEqual([3, 2]);
});

test("an import that replaces a layer's data is one step, with all that it reset", async () => {
  const { me, page, edit, other } = await twoEditors();
  await addLayer(other, 'one');
  await edit([...style({ scale: 2 }), settings({ camera: DEFAULT_CAMERA })]);
  const before = me.document;
  const manifest = await storeBalls(other, 7);
  page.adoptLayer('one', { was: before.layers.one.manifest });
  await other.edit([
    patch('layers', 'one', { manifest }),
    ...style({ scale: null }),
    settings({ camera: null }),
  ]);
  await until(me, () => me.document.styles.one.scale === null);
  await page.undo();

  expect(me.document).toEqual(before);
});

test('E8: a selection made offline shows at once, and is saved after its blob', async () => {
  const { me, page, other, tunnel } = await twoEditors();
  await addLayer(me, 'one');
  Object.assign(tunnel, { blocked: true }).cut();
  await until(me, () => me.status === 'offline');
  const bytes = encodeColumns([idColumn([1])]);
  const ids = page.keepBlob(nameBlob(bytes));
  const selection = { author: page.author.value, layer: 'one', ids, count: 1, effect: 'hide' };
  page.change([put('selections', 'few', selection)]);
  page.change(style({ scale: 2 }));
  expect([page.document.value.selections.few, await page.readBlob(ids), page.hasUnsaved()]).toEqual([
    selection,
    bytes,
    true,
  ]);

  tunnel.blocked = false;
  await allSaved(me);
  expect(await other.readBlob(ids)).toEqual(bytes);
  await until(other, () => other.document.styles.one);
  expect([other.document.selections.few, page.hasUnsaved()]).toEqual([selection, false]);
});

test('a server that does not answer an edit shows as silent long before the socket is given up', async () => {
  const { me, page, tunnel } = await twoEditors();
  const statuses = [];
  me.on('status', (status) => statuses.push(status));
  tunnel.deaf = true;
  page.change(style({ scale: 2 }));
  await until(me, () => page.away.value);
  expect([statuses, page.hasUnsaved()]).toEqual([['saving', 'silent'], true]);
  Object.assign(tunnel, { deaf: false }).cut();
  await allSaved(me);
});

test('an edit that is made and undone offline never reaches the room, where it would take a new reply along', async () => {
  const { me, page, edit, other, tunnel } = await twoEditors();
  await edit([put('notes', 'note', noteBy(me))]);
  Object.assign(tunnel, { blocked: true }).cut();
  await until(me, () => me.status === 'offline');
  page.change([remove('notes', 'note')]);
  await other.edit([put('replies', 'reply', signed(other, { note: 'note', text: 'Yes' }))]);
  await page.undo();
  void page.redo();
  expect(me.document.notes).toEqual({});
  await page.undo();
  tunnel.blocked = false;
  await allSaved(me);

  expect([Object.keys({ ...me.document.notes, ...me.document.replies }), said()]).toEqual([
    ['note', 'reply'],
    '',
  ]);
});

const part = (name, fields?) => ({ name, shape: 'balls', ...fields });
const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => part(name));
const [faint, large] = [{ opacity: 0.5 }, { scale: 2 }];
const hiding = (...hidden) => [{ by: 'class', column: 'type', hidden }];
const many = Array.from({ length: 31 }, (_, place) => part(String(place)));

test.each([
  [
    'two parts',
    'parts',
    [a, b],
    [part('a', faint), b],
    [a, part('b', large)],
    [part('a', faint), part('b', large)],
  ],
  ['one part', 'parts', [a], [part('a', faint)], [part('a', large)], [part('a', { ...faint, ...large })]],
  ['new parts', 'parts', [a], [a, c], [a, d], [a, d, c]],
  ['a removal', 'parts', [a, b], [b], [a, b, c], [b, c]],
  ['classes', 'filters', hiding('1'), hiding('1', '2'), hiding('1', '3'), hiding('1', '3', '2')],
  ['the first hidden classes', 'filters', [], hiding('2'), hiding('3'), hiding('3', '2')],
  ['a collision, where the later stands', 'parts', [a, b], [part('a', faint), b], [b], [part('a', faint), b]],
  ['too many, where the later stands', 'parts', many, [...many, c], [...many, d], [...many, c]],
])('E9: changes of one list by two editors are both kept: %s', async (_, list, start, mine, theirs, both) => {
  const { me, page, edit, other, tunnel } = await twoEditors();
  await edit(style({ [list]: start }));
  Object.assign(tunnel, { blocked: true }).cut();
  await until(me, () => me.status === 'offline');
  page.change(style({ [list]: mine }));
  await other.edit(style({ [list]: theirs }));
  tunnel.blocked = false;
  await allSaved(me);
  expect(me.document.styles.one[list]).toEqual(both);
  await page.undo();
  expect(me.document.styles.one[list]).toEqual(theirs);
});
