import { afterAll, beforeAll, expect, test } from 'vitest';
import type { RunningServer } from '../../server/index.ts';
import { addLayer, noteBy, patch, present, put, remove, settings, signed } from '../support/records.ts';
import { joinRoom, startTestServer, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';

let server: RunningServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

async function twoEditors() {
  const { links } = await server.createRoom();
  const tunnel = await openTunnel(server.port);
  return { me: await joinRoom(tunnel.reroute(links.edit)), other: await joinRoom(links.edit), tunnel };
}

const style = (fields: object) => [patch('styles', 'one', fields)];

test('E7: undo and redo walk my own edits, and a new edit ends the redo', async () => {
  const { me } = await twoEditors();
  expect(me.canUndo).toBe(false);
  me.edit(style({ scale: 2 }));
  me.edit([...style({ scale: 3 }), settings({ up: 'z' })]);
  await me.undo();
  expect([me.document.styles.one.scale, me.document.settings.up]).toEqual([2, null]);
  await me.undo();
  expect([me.document.styles.one.scale, me.canUndo]).toEqual([null, false]);
  await me.redo();
  expect([me.document.styles.one.scale, me.canRedo]).toEqual([2, true]);
  await me.edit(style({ opacity: 1 }));
  expect(me.canRedo).toBe(false);
});

test('E7: undo leaves a field that someone changed since, even if I had not heard of it', async () => {
  const { me, other, tunnel } = await twoEditors();
  await me.edit(style({ scale: 2, opacity: 0.5 }));
  tunnel.deaf = true;
  await other.edit(style({ scale: 7 }));
  const undone = me.undo();
  await until(other, () => other.document.styles.one.opacity === null);
  tunnel.cut();
  tunnel.deaf = false;
  await undone;

  expect(me.document.styles.one).toEqual({ scale: 7, opacity: null });
});

test('undo brings back the value that my edit really replaced, and passes over steps that are overtaken', async () => {
  const { me, other } = await twoEditors();
  await other.edit(style({ scale: 5 }));
  await me.edit(style({ scale: 2 }));
  await me.edit(style({ opacity: 0.1 }));
  await other.edit(style({ opacity: 0.9 }));
  await until(me, () => me.document.styles.one.opacity === 0.9);
  await me.undo();

  expect(me.document.styles.one).toEqual({ scale: 5, opacity: 0.9 });
});

test("E7, R2: undoing a layer's removal brings back its style and other people's measurements", async () => {
  const { me, other } = await twoEditors();
  await addLayer(other, 'one');
  const balls = [0, 1].map((id) => ({ layer: 'one', id }));
  await other.edit([...style({ scale: 2 }), put('measurements', 'gap', signed(other, { balls }))]);
  await until(me, () => me.document.measurements.gap);
  const before = me.document;

  await me.edit([remove('layers', 'one')]);
  await me.undo();
  expect(me.document).toEqual(before);
  await me.redo();
  expect([me.document.layers, me.document.measurements]).toEqual([{}, {}]);
});

test('E7: undo does not take away a note that someone has replied to', async () => {
  const { me, other } = await twoEditors();
  await me.edit([put('notes', 'answered', noteBy(me))]);
  await other.edit([put('replies', 'reply', signed(other, { note: 'answered', text: 'Yes' }))]);
  await me.edit([put('notes', 'alone', noteBy(me))]);
  await me.undo();
  await me.undo();

  expect(Object.keys({ ...me.document.notes, ...me.document.replies })).toEqual(['answered', 'reply']);
});

test('presenting, a refused edit and one marked so are not steps of undo', async () => {
  const { me } = await twoEditors();
  await present(me);
  await me.edit([settings({ name: 'Mine' })]).catch(() => {});
  await me.edit(style({ scale: 2 }), { undoable: false });

  expect(me.canUndo).toBe(false);
});
