import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { MESSAGE_BYTES } from '#shared/protocol/messages';
import { viewerId } from '../../server/rooms/secrets.ts';
import { helloFor, joinRaw, openRawSocket } from '../support/raw-socket.ts';
import { noteBy, patch, put, remove, signed } from '../support/records.ts';
import { joinRoom, serverForTest, until } from '../support/server.ts';
import { startRequest } from '../support/slow-request.ts';

const LONG_TEXT = 'x'.repeat(4000);

test('F1: a message over the limit closes its socket, and the client refuses to send one', async () => {
  const { links } = await (await serverForTest()).createRoom();
  const [raw, editor] = [await joinRaw(links.edit), await joinRoom(links.edit)];
  raw.send(new Uint8Array(MESSAGE_BYTES + 1));
  expect(await raw.closed).toBe(1009);

  const notes = Array.from({ length: 600 }, (_, index) =>
    put('notes', `n${index}`, noteBy(editor, LONG_TEXT)),
  );
  await expect(editor.edit(notes)).rejects.toMatchObject({ code: 'too-large' });
  await editor.edit(notes.slice(0, 400));
});

test('F1: before its welcome a socket has little room and little time', async () => {
  const { links } = await (await serverForTest({ limits: { silence: 500 } })).createRoom();
  const [bulky, mute] = [await openRawSocket(links.view), await openRawSocket(links.view)];
  bulky.socket.send(Buffer.alloc(100_000), { fin: false });

  expect([await bulky.closed, bulky.heard]).toEqual([1006, []]);
  expect((await mute.next('error')).code).toBe('too-slow');
});

test('F2: a flood is read no faster than the rate, while others carry on', async () => {
  const { links } = await (await serverForTest({ limits: { messageRate: 100 } })).createRoom();
  const [flooder, editor] = [await joinRaw(links.edit), await joinRoom(links.edit)];
  // Each costs 101, so that the last one's turn is minutes away.
  const padded = JSON.stringify({ type: 'beat' }).padEnd(100 * 4096);
  for (let sent = 0; sent < 100; sent++) flooder.socket.send(padded);
  flooder.send({ type: 'edit', n: 1, changes: [patch('styles', 'flooder', {})] });
  for (let scale = 1; scale <= 20; scale++) await editor.edit([patch('styles', 'one', { scale })]);

  expect(Object.keys(editor.document.styles)).toEqual(['one']);
  expect(flooder.socket.bufferedAmount).toBeGreaterThan(10e6);
});

test('F2, C5: a socket that ignores the edit window, or keeps sending rubbish, is dropped', async () => {
  const { links } = await (await serverForTest()).createRoom();
  const [hasty, rubbish] = [await joinRaw(links.edit), await joinRaw(links.view)];
  for (let n = 1; n <= 2000; n++) hasty.send({ type: 'edit', n, changes: [] });
  for (let sent = 0; sent < 100; sent++) rubbish.send(randomBytes(sent));
  await Promise.all([hasty.closed, rubbish.closed]);

  expect(hasty.heard.at(-1).code).toBe('too-fast');
  expect(rubbish.heard.filter(({ type }) => type === 'error')).toHaveLength(20);
  expect((await joinRoom(links.view)).viewerCount).toBe(1);
});

test('F3: a reader who leaves a beat unanswered is spared motion, and gets the newest on answering', async () => {
  const { links } = await (await serverForTest({ limits: { beatInterval: 20 } })).createRoom();
  const [slow, clock] = [await joinRaw(links.view), await joinRaw(links.view)];
  await slow.next('beat');
  for (let beats = 0; beats < 4; beats++) await clock.next('beat').then(() => clock.send({ type: 'beat' }));
  const [mover, witness] = [await joinRoom(links.view), await joinRoom(links.view)];
  slow.heard.length = 0;
  mover.setPresence({ camera: { ...DEFAULT_CAMERA, pan: 1.25 } });
  await until(witness, () => witness.cameraOf(mover.self.id));
  expect(slow.heard).toEqual([]);

  slow.send({ type: 'beat' });
  const { gone, put: listed } = await slow.next('roster');
  expect([gone, listed.length]).toEqual([null, 4]);
  expect(listed.find(({ id }) => id === mover.self.id).track.values).toContain(1.25);
});

test('F4: a viewer who stops reading is dropped, though the kernel hides it', async () => {
  const server = await serverForTest({ limits: { beatInterval: 50, silence: 1000 } });
  const { links } = await server.createRoom();
  const [stalled, witness] = [await joinRaw(links.view), await joinRoom(links.view)];
  stalled.socket.pause();

  await until(witness, () => witness.viewerCount === 1);
  expect(server.context.counters.droppedSockets).toBe(1);
});

test('F4: what waits for a stalled reader is bounded, and the editor is not held up', async () => {
  const server = await serverForTest({ limits: { backlogBytes: 2 ** 20, messageRate: 1e6 } });
  const { links } = await server.createRoom();
  const [stalled, editor] = [await joinRaw(links.view), await joinRoom(links.edit)];
  const notes = (round: number) =>
    Array.from({ length: 200 }, (_, index) =>
      put('notes', `n${index}`, noteBy(editor, LONG_TEXT.slice(round))),
    );
  stalled.socket.pause();
  for (let edits = 0; edits < 60 && editor.viewerCount === 2; edits++) await editor.edit(notes(edits));

  expect([editor.viewerCount, server.context.counters.droppedSockets]).toEqual([1, 1]);
});

/** A room with a document of 5 MB, and the way to join it with a socket that reads nothing. */
async function largeRoom(limits = {}) {
  const server = await serverForTest({ limits: { messageRate: 1e6, ...limits } });
  const { links } = await server.createRoom();
  const editor = await joinRoom(links.edit);
  for (const part of 'abc')
    await editor.edit(
      Array.from({ length: 400 }, (_, index) => put('notes', part + index, noteBy(editor, LONG_TEXT))),
    );
  async function joinDeaf(): Promise<void> {
    const [raw, hello] = [await openRawSocket(links.view), helloFor(links.view)];
    raw.socket.pause();
    raw.send(hello);
    await until(editor, () => editor.viewers.has(viewerId(hello.room, hello.identity)));
  }
  return { ...server.context, links, editor, joinDeaf };
}

test('F4: readers who wait for the same large document cost one copy of it', async () => {
  const { backlog, counters, links, editor, joinDeaf } = await largeRoom();
  for (let count = 0; count < 10; count++)
    await Promise.all([joinDeaf(), editor.request('document'), editor.request('events')]);

  expect((await joinRoom(links.view)).document).toEqual(editor.document);
  expect(await (await editor.request('document')).json()).toEqual(editor.document);
  expect([Math.round(backlog.bytes / 1e6), counters.droppedSockets]).toEqual([5, 0]);
});

test('F4: past the limit for the whole node, those who have kept it waiting longest are dropped', async () => {
  const { backlog, counters, links, editor, joinDeaf } = await largeRoom({ nodeBacklogBytes: 12e6 });
  for (let scale = 1; scale <= 6; scale++) {
    await editor.edit([patch('styles', 'one', { scale })]);
    await joinDeaf();
    expect(backlog.bytes).toBeLessThanOrEqual(12e6);
  }
  expect(counters.droppedSockets).toBe(4);
  expect((await joinRoom(links.view)).document).toEqual(editor.document);
});

test('F4: unread blobs count towards that limit too, each once', async () => {
  const server = await serverForTest({ limits: { nodeBacklogBytes: 30e6 } });
  const editor = await joinRoom((await server.createRoom()).links.edit);
  const hashes = await Promise.all([1, 2, 3].map(() => editor.writeBlob(randomBytes(12e6))));
  const unread = [];
  for (const index of [0, 0, 0, 1, 1, 2]) unread.push(await editor.request(`blobs/${hashes[index]}`));
  expect(Math.round(server.context.backlog.bytes / 1e6)).toBe(24);

  const outcomes = await Promise.allSettled(unread.map((response) => response.arrayBuffer()));
  expect(outcomes.map(({ value }) => value?.byteLength ?? 0)).toEqual([0, 0, 0, 12e6, 12e6, 12e6]);
  await expect.poll(() => server.context.backlog.bytes).toBe(0);
});

test('F4: messages that are never finished count towards that limit too', async () => {
  const server = await serverForTest({ limits: { nodeBacklogBytes: 2.5e6 } });
  const { links } = await server.createRoom();
  const senders = [await joinRaw(links.view), await joinRaw(links.view), await joinRaw(links.view)];
  for (const { socket } of senders) socket.send(Buffer.alloc(1e6), { fin: false });
  await Promise.race(senders.map(({ closed }) => closed));
  expect(server.context.counters.droppedSockets).toBe(1);

  for (const { socket } of senders) socket.terminate();
  await expect.poll(() => server.context.backlog.bytes).toBe(0);
});

test('F4: so do the bodies of questions that are never finished', async () => {
  const server = await serverForTest({ limits: { nodeBacklogBytes: 2.5e6 } });
  const { links } = await server.createRoom();
  const senders = [];
  while (senders.length < 3) senders.push(await startRequest(links.view, 'layers/one/series'));
  for (const { request } of senders) request.write(Buffer.alloc(1e6, ' '));
  expect(await Promise.race(senders.map(({ failure }) => failure))).toMatchObject({ code: 'ECONNRESET' });

  for (const { request } of senders) request.destroy();
  await expect.poll(() => server.context.backlog.bytes).toBe(0);
});

test('F5: a full document refuses growth but not removal, and takes answers all the same', async () => {
  const { links } = await (await serverForTest({ limits: { documentBytes: 10_000 } })).createRoom();
  const [editor, viewer] = [await joinRoom(links.edit), await joinRoom(links.view)];
  const note = (id: string) => put('notes', id, noteBy(editor, LONG_TEXT));
  await editor.edit([
    note('a'),
    note('b'),
    put('questions', 'q', signed(editor, { text: '', revealed: false })),
  ]);

  await expect(editor.edit([note('c')])).rejects.toMatchObject({ code: 'too-large' });
  await viewer.edit([put('answers', viewer.self.id, { question: 'q', ball: { layer: 'one', id: 1 } })]);
  await editor.edit([remove('notes', 'a')]);
  await editor.edit([note('c')]);
});

test.each([
  ['large', 'x'.repeat(1000)],
  ['small', 0],
])('R6: a flood of %s answers under new identities shuts out nobody before or after it', async (_, junk) => {
  const { links } = await (await serverForTest({ limits: { documentBytes: 6000 } })).createRoom();
  const editor = await joinRoom(links.edit);
  await editor.edit([put('questions', 'q', signed(editor, { text: '', revealed: false }))]);
  async function answer(id) {
    const viewer = await joinRoom(links.view);
    await viewer.edit([put('answers', viewer.self.id, { question: 'q', ball: { layer: 'one', id } })]);
    await viewer.close();
  }
  for (const id of [1, 2, 3, ...Array(60).fill(junk), 4, 5, 6]) await answer(id);
  await editor.edit([
    put('notes', 'note', noteBy(editor, LONG_TEXT)),
    patch('questions', 'q', { revealed: true }),
  ]);

  const answers = Object.values(editor.document.answers).map(({ ball }) => ball.id);
  expect(answers.filter((id) => id !== junk)).toEqual([1, 2, 3, 4, 5, 6]);
  expect(JSON.stringify(editor.document.answers).length).toBeLessThan(3300);
});

test('F5: a blob, a room and a picture each have a size limit that the refusal names', async () => {
  const { links } = await (
    await serverForTest({ limits: { blobBytes: 8192, roomBytes: 10_000 } })
  ).createRoom();
  const editor = await joinRoom(links.edit);
  const kept = randomBytes(6000);
  await editor.writeBlob(kept);

  await expect(editor.writeBlob(randomBytes(9000))).rejects.toThrow('8 KiB');
  await expect(editor.writeBlob(randomBytes(6000))).rejects.toThrow('10 kB');
  await editor.writeBlob(kept);
  await expect(editor.request('picture.png?size=99999x99999')).rejects.toThrow('16384');
});

test('F5: a full server turns a socket away with the reason, and has room again when one leaves', async () => {
  const server = await serverForTest({ limits: { connections: 1 } });
  const { links } = await server.createRoom();
  const first = await joinRoom(links.view);
  const extra = await openRawSocket(links.view);
  extra.send(helloFor(links.view));
  expect(await extra.next('error', 'welcome')).toMatchObject({ code: 'server-full' });

  await first.close();
  expect((await joinRoom(links.view)).viewerCount).toBe(1);
});

test('F5: a stream of events takes the place of a socket', async () => {
  const { links } = await (await serverForTest({ limits: { connections: 2 } })).createRoom();
  const viewer = await joinRoom(links.view);
  const stream = await viewer.request('events');
  const extra = await openRawSocket(links.view);
  extra.send(helloFor(links.view));
  expect(await extra.next('error', 'welcome')).toMatchObject({ code: 'server-full' });
  await stream.body.cancel();
});
