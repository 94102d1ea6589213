import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { parseLink } from '#shared/protocol/link';
import { randomId } from '#shared/room/ids';
import { requestRoom } from '#shared/sync/api';
import { createPageState } from '../../client/state/page-state.ts';
import { openHeadlessTab } from '../support/headless-tab.ts';
import { joinRaw } from '../support/raw-socket.ts';
import { patch, put, remove, signed } from '../support/records.ts';
import { allSaved, joinRoom, serverForTest, until } from '../support/server.ts';

const answer = (id: string) => ({ question: 'iron', ball: { layer: 'one', id } });

async function lecture() {
  const { links } = await (await serverForTest()).createRoom();
  const identity = randomId(16);
  const [teacher, student] = [await joinRoom(links.edit), await joinRoom(links.view, { identity })];
  await teacher.edit([
    put('questions', 'iron', signed(teacher, { text: 'Where is the iron?', revealed: false })),
  ]);
  await student.edit([put('answers', student.self.id, answer('first-guess'))]);
  return { links, identity, teacher, student };
}

test('R5: until the reveal, others learn that someone has answered and not what', async () => {
  const { links, identity, teacher, student } = await lecture();
  const witness = await joinRaw(links.view);
  await student.edit([patch('answers', student.self.id, { ball: answer('second-guess').ball })]);
  await witness.next('committed');
  await until(teacher, () => teacher.document.answers[student.self.id]);

  expect(teacher.document.answers).toEqual({ [student.self.id]: { question: 'iron', ball: null } });
  expect(JSON.stringify(witness.heard)).not.toContain('guess');
  expect(await (await teacher.request('document')).text()).not.toContain('guess');
  for (const own of [student, await joinRoom(links.view, { identity })]) {
    expect(own.document.answers[student.self.id]).toEqual(answer('second-guess'));
  }
});

test('R4, R5: the reveal gives everyone the answers, and closes the question', async () => {
  const { links, teacher, student } = await lecture();
  await teacher.edit([patch('questions', 'iron', { revealed: true })]);

  for (const viewer of [teacher, await joinRoom(links.view)]) {
    expect(viewer.document.answers[student.self.id]).toEqual(answer('first-guess'));
  }
  for (const change of [
    put('answers', student.self.id, answer('copied')),
    remove('answers', student.self.id),
  ]) {
    await expect(student.edit([change])).rejects.toMatchObject({ code: 'conflict' });
  }
});

test('R4: a viewer answers only for themselves, and a right guess at an answer is refused like a wrong one', async () => {
  const { links, student } = await lecture();
  const other = await joinRoom(links.view);
  for (const change of [
    put('answers', student.self.id, answer('first-guess')),
    put('answers', student.self.id, answer('wrong')),
    remove('answers', student.self.id),
    patch('questions', 'iron', { revealed: true }),
  ]) {
    await expect(other.edit([change])).rejects.toMatchObject({ code: 'forbidden' });
  }
  await expect(
    other.edit([put('answers', other.self.id, { ...answer('a'), question: 'none' })]),
  ).rejects.toThrow('closed');
});

test('R5: removing a question reveals nothing, and undo brings it back with its answers', async () => {
  const { teacher, student } = await lecture();
  const { change, undo } = createPageState(teacher);
  change([remove('questions', 'iron')]);
  await allSaved(teacher);
  expect(teacher.document.answers[student.self.id].ball).toBeNull();

  await undo();
  await teacher.edit([patch('questions', 'iron', { revealed: true })]);
  expect(teacher.document.answers[student.self.id]).toEqual(answer('first-guess'));
});

test('E7: undoing a question brings back the one before with its tally, also after new answers', async () => {
  const { links, teacher, student } = await lecture();
  await teacher.edit([patch('questions', 'iron', { revealed: true })]);
  const { page, client, asking, close } = await openHeadlessTab(links.edit, randomId(16));
  onTestFinished(close);
  const asked = () => Object.values(client.document.questions).map(({ text }) => text);

  asking.ask('Where is the zinc?');
  await allSaved(client);
  await page.undo();
  expect(asked()).toEqual(['Where is the iron?']);
  expect(asking.tally.value).toEqual([{ ball: answer('first-guess').ball, count: 1 }]);

  await page.redo();
  expect(asked()).toEqual(['Where is the zinc?']);
  await student.edit([
    put('answers', student.self.id, { ...answer('zinc'), question: asking.question.value.id }),
  ]);
  await allSaved(student);
  expect(Object.keys(student.document.answers[student.self.id])).toEqual(['question', 'ball']);
  asking.ask('Where is the copper?');
  await until(student, () => Object.values(student.document.questions)[0].text.includes('copper'));
  await student.edit([
    put('answers', student.self.id, { ...answer('copper'), question: asking.question.value.id }),
  ]);

  await allSaved(student);
  const fetchBytes = async (path) => (await requestRoom(parseLink(links.owner), path)).arrayBuffer();
  for (const bytes of [await fetchBytes('document'), gunzipSync(await fetchBytes('export'))])
    expect(new TextDecoder().decode(bytes)).not.toMatch(/"(earlier|zinc|first-guess)"/);

  await page.undo();
  await allSaved(client);
  expect(asked()).toEqual(['Where is the zinc?']);
  expect(asking.answerCount.value).toBe(1);
  expect(JSON.stringify(client.document)).not.toMatch(/"(zinc|copper)"/);
  await until(student, () => student.document.answers[student.self.id].ball?.id === 'zinc');

  await page.undo();
  await allSaved(client);
  expect(asked()).toEqual(['Where is the iron?']);
  expect(asking.tally.value).toEqual([{ ball: answer('first-guess').ball, count: 1 }]);
  const latecomer = await joinRoom(links.view);
  expect(latecomer.document.answers).toEqual({ [student.self.id]: answer('first-guess') });
});

test("an editor's selection stays private while it could give their answer away", async () => {
  const { links, teacher } = await lecture();
  const colleague = await joinRoom(links.edit);
  const page = createPageState(colleague);
  const select = (id) =>
    page.change([
      put('selections', id, {
        author: page.author.value,
        layer: 'one',
        query: 'row 0',
        count: 1,
        effect: 'highlight',
      }),
    ]);
  select('during');
  await colleague.edit([patch('questions', 'iron', { revealed: true })]);
  select('after');
  await until(teacher, () => teacher.document.selections.after);

  expect(Object.keys(teacher.document.selections)).toEqual(['after']);
  expect(page.document.value.selections.during).toBeDefined();
});
