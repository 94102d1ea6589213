import { expect, test } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { replaceLink } from '#shared/sync/api';
import { addLayer, noteBy, patch, present, put, remove, signed } from '../support/records.ts';
import { joinRoom, nextEvent, serverForTest, until } from '../support/server.ts';

const measurementBy = (client) => signed(client, { balls: [0, 1].map((id) => ({ layer: 'one', id })) });
const replyBy = (client, note) => signed(client, { note, text: 'Agreed' });

async function reviewedRoom(options = {}) {
  const { links } = await (await serverForTest(options)).createRoom();
  const [editor, commenter] = [await joinRoom(links.edit), await joinRoom(links.comment)];
  await addLayer(editor, 'one');
  await editor.edit([
    put('notes', 'theirs', noteBy(editor)),
    put('replies', 'theirs', replyBy(editor, 'theirs')),
    put('measurements', 'theirs', measurementBy(editor)),
  ]);
  await until(commenter, () => commenter.document.notes.theirs);
  return { links, editor, commenter };
}

test('R1: a comment link writes, changes and removes its own notes, replies and measurements', async () => {
  const { editor, commenter } = await reviewedRoom();
  await commenter.edit([
    put('notes', 'own', noteBy(commenter, '\u0001'.repeat(4000))),
    put('replies', 'own', replyBy(commenter, 'theirs')),
    put('replies', 'more', replyBy(commenter, 'own')),
    put('measurements', 'own', measurementBy(commenter)),
  ]);
  await commenter.edit([patch('notes', 'own', { text: 'Changed', resolved: true })]);
  await until(editor, () => editor.document.notes.own?.resolved);
  await commenter.edit(['notes', 'replies', 'measurements'].map((name) => remove(name, 'own')));

  await until(editor, () => !editor.document.notes.own);
  expect(Object.keys(editor.document.replies)).toEqual(['theirs']);
});

test("R1: a comment link touches nobody else's work, directly or by way of its own", async () => {
  const { editor, commenter } = await reviewedRoom();
  await commenter.edit([put('notes', 'own', noteBy(commenter))]);
  const gone = noteBy(editor, 'Removed on purpose');
  await editor.edit([put('replies', 'answer', replyBy(editor, 'own')), put('notes', 'gone', gone)]);
  await editor.edit([remove('notes', 'gone')]);

  for (const change of [
    ...['notes', 'replies', 'measurements'].map((name) => remove(name, 'theirs')),
    patch('notes', 'theirs', { resolved: true }),
    put('notes', 'theirs', noteBy(commenter)),
    put('notes', 'forged', noteBy(editor)),
    put('notes', 'gone', gone),
    patch('notes', 'own', { author: gone.author }),
    remove('notes', 'own'),
    remove('layers', 'one'),
    patch('styles', 'one', { opacity: 0.5 }),
    put('questions', 'asked', signed(commenter, { text: 'Which?', revealed: false })),
  ]) {
    await expect(commenter.edit([change]), JSON.stringify(change)).rejects.toMatchObject({
      code: 'forbidden',
    });
  }
  await expect(present(commenter)).rejects.toMatchObject({ code: 'forbidden' });
});

test("R1: comments leave half of the document's space to editors", async () => {
  const { editor, commenter } = await reviewedRoom({ limits: { documentBytes: 16_000 } });
  const long = (client, id) => client.edit([put('notes', id, noteBy(client, 'x'.repeat(4000)))]);
  await long(commenter, 'first');
  await expect(long(commenter, 'second')).rejects.toMatchObject({ code: 'too-large' });
  await long(editor, 'third');
});

test('A3: whoever loses the edit link cannot go on writing by the comment link', async () => {
  const { links, commenter } = await reviewedRoom();
  const [viewer, told] = [await joinRoom(links.view), nextEvent(commenter, 'error')];
  const { secrets } = await replaceLink(parseLink(links.owner), 'edit');

  expect((await told).code).toBe('link-replaced');
  expect(secrets.view).toBe(viewer.link.secret);
  expect((await joinRoom({ ...viewer.link, secret: secrets.comment })).self.role).toBe('comment');
});
