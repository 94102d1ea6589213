import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { postJson, readJson, replaceLink, requestRoom } from '#shared/sync/api';
import { settings } from '../support/records.ts';
import { joinRoom } from '../support/server.ts';
import { documentAt, dumpFrame, useTwoNodes } from '../support/ways.ts';

const { createRoom } = useTwoNodes();

async function roomWithRun() {
  const room = await createRoom();
  await room.request('layers/run', {
    method: 'PUT',
    body: [0, 1, 2].map((step) => dumpFrame(step)).join(''),
  });
  return { ...room, post: (path, body) => room.request(path, postJson(body)) };
}

async function listen(link) {
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const { body } = await requestRoom(link, 'events', { signal: leaving.signal });
  const lines = createInterface(Readable.fromWeb(body))
    .on('error', () => {})
    [Symbol.asyncIterator]();
  return async (name: string) => {
    for (let line = await lines.next(); !line.done; line = await lines.next())
      if (line.value === `event: ${name}`) return JSON.parse((await lines.next()).value.slice(6));
  };
}

// First in the file, since it needs a thread that has loaded nothing yet.
it('runs a job in a thread where an earlier one left code half loaded', async () => {
  const { request } = await createRoom();
  await request('layers/table.csv', { method: 'PUT', body: 'x,y,z\n0,0,0\n50,0,0\n' });
  await request('notes', postJson({ text: 'Far', ball: { layer: 'table.csv', id: 1 } }));
  await request('views', postJson({ name: 'Front' }));
  const selected = request('layers/table.csv/selection', postJson({ where: 'x > 1' }));
  expect(await readJson(selected)).toMatchObject({ count: 1 });
});

it("edits with the link's own rights, and as nobody else", async () => {
  const { post, links } = await roomWithRun();
  const { id } = await readJson(post('notes', { text: 'Mine', ball: { layer: 'run', id: 2 }, frame: 1 }));
  const note = (await documentAt(links.view)).notes[id];
  expect(note).toMatchObject({ author: { name: 'Script' }, ball: { layer: 'run', id: 2 }, frame: 1 });

  const person = await joinRoom(links.edit);
  const theirs = { ...note, author: { ...note.author, viewer: person.self.id } };
  await person.edit([{ type: 'put', collection: 'notes', id: 'theirs', value: theirs }]);
  for (const [change, code] of [
    [settings({ name: 'Renamed' }), 'forbidden'],
    [{ type: 'put', collection: 'notes', id: 'forged', value: theirs }, 'forbidden'],
    [{ type: 'patch', collection: 'notes', id: 'theirs', fields: { text: 'Changed' } }, 'forbidden'],
    [
      { type: 'patch', collection: 'layers', id: 'run', fields: { manifest: '0'.repeat(32) } },
      /not-found|invalid/,
    ],
    [{ type: 'put', collection: 'nothing' }, 'invalid'],
  ])
    await expect(post('edits', [change])).rejects.toMatchObject({ code: expect.stringMatching(code) });
  await post('edits', [{ type: 'patch', collection: 'notes', id, fields: { text: 'Still mine' } }]);
  await expect.poll(() => person.document.notes[id].text).toBe('Still mine');
});

it('tells of edits on any node and of playback, keeps answers back, and ends with its link', async () => {
  const { post, links, far } = await roomWithRun();
  const next = await listen({ ...parseLink(links.view), base: far.base });
  expect(Object.keys((await next('document')).layers)).toEqual(['run']);
  expect(await next('frame')).toEqual({ frame: 0 });

  const person = await joinRoom(links.edit);
  const author = { viewer: person.self.id, name: 'A', colour: '#000000' };
  const question = { author, createdAt: 0, text: 'Which?', revealed: false };
  await person.edit([
    { type: 'put', collection: 'questions', id: 'q', value: question },
    {
      type: 'put',
      collection: 'answers',
      id: author.viewer,
      value: { question: 'q', ball: { layer: 'run', id: 1 } },
    },
  ]);
  const answers = { [author.viewer]: { question: 'q', ball: null } };
  expect(await next('edit')).toEqual({ questions: { q: question }, answers });
  await post('edits', [{ type: 'remove', collection: 'questions', id: 'q' }]);
  expect((await next('edit')).questions).toEqual({ q: null });

  await post('edits', [settings({ playback: { frame: 0, rate: 10, at: Date.now(), loop: true } })]);
  const seen = new Set();
  while (seen.size < 3) seen.add((await next('frame')).frame);

  await replaceLink(parseLink(links.owner), 'view');
  expect(await next('error')).toMatchObject({ code: 'link-replaced' });
  expect(await next('beat')).toBeUndefined();
});

it('gives back a piece that was not worth deflating', async () => {
  const { request } = await createRoom();
  const body = randomBytes(300_000);
  const { hash } = await readJson(request('blobs?draft=noise', { method: 'POST', body }));
  expect(body.equals(Buffer.from(await (await request(`blobs/${hash}`)).arrayBuffer()))).toBe(true);
});
