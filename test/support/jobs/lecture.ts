import { expect } from 'vitest';
import { cameraOf } from '../page.ts';
import { expectToShareCamera } from '../page-data.ts';
import { joinRoom } from '../server.ts';
import { button, openTab, pickBalls, region, textsOf } from '../tools.ts';
import { type Desk, saveView, search, shownOf } from './desk.ts';

interface Lecture {
  /** A protein with a haem in chain A, residue 142. */
  file: string;
  /** The ids of that haem's iron and of one of its nitrogens, and their distance as a label. */
  iron: number;
  nitrogen: number;
  distance: string;
  /** Simulated viewers, beside the phone. */
  audience: number;
}

const IRON = 'FE · HEM 142 A';
const VIEWS = ['Whole', 'Chains', 'Fold', 'Haems', 'Iron'];
const captionOf = (view: string) => `${view}: what to notice here, in a sentence that fills a line or two.`;

/** Prepares five views, presents them, measures, asks, restarts, and revises from the view link. */
export async function giveLecture(desk: Desk, { file, iron, nitrogen, distance, audience }: Lecture) {
  const server = await desk.open(file);
  const lecturer = await desk.browse(server.links.owner, { name: 'Lecturer', panel: true });
  const keep = async (view: string) => {
    await saveView(lecturer, view, captionOf(view));
    await desk.step(`view ${view}`, lecturer);
    await openTab(lecturer, 'Layers');
  };
  await keep('Whole');
  await lecturer.getByLabel('Colour by').selectOption('chain');
  await keep('Chains');
  await button(lecturer, 'Cartoon').click();
  await keep('Fold');
  await button(lecturer, 'Ball and stick').click();
  await lecturer.getByLabel('Colour by').selectOption('Element');
  await search(lecturer, 'resname HEM');
  await button(lecturer, 'Isolate').click();
  await keep('Haems');
  await search(lecturer, 'element fe');
  await button(lecturer, IRON).click();
  await desk.step('found the iron', lecturer);
  await button(lecturer, 'Close details').click();
  await button(lecturer, 'Clear selection').click();
  await keep('Iron');
  await button(lecturer, 'Close the panel').click();

  await button(lecturer, 'Present').click();
  await lecturer.keyboard.press('1');
  const students = await Promise.all(Array.from({ length: audience }, () => joinRoom(server.links.view)));
  const phone = await desk.browse(server.links.view, { phone: true, lan: true });
  await lecturer.getByText(`${audience + 1} of ${audience + 1} following`).waitFor();
  for (const [index, view] of VIEWS.entries()) {
    if (index > 0) await lecturer.keyboard.press('PageDown');
    await expect.poll(textsOf(phone, '.caption .prose')).toEqual([captionOf(view)]);
    await desk.step(`presenting ${view}`, lecturer, phone);
  }
  await expectToShareCamera(phone, lecturer);

  await lecturer.keyboard.press('m');
  await pickBalls(lecturer, iron, nitrogen);
  await expect.poll(textsOf(phone, '.measurement')).toEqual([distance]);
  await desk.step('measured', lecturer, phone);
  await lecturer.keyboard.press('Escape');

  await openTab(lecturer, 'Views');
  await lecturer.getByLabel('Write a question').fill('Which atom binds the oxygen?');
  await lecturer.keyboard.press('Enter');
  await region(phone, 'Question').waitFor();
  await pickBalls(phone, iron);
  const [[layer], [question]] = await lecturer.evaluate(() =>
    [ballroom.document.value.layers, ballroom.document.value.questions].map(Object.keys),
  );
  await Promise.all(
    students.map((student, at) => {
      const value = { question, ball: { layer, id: at % 4 ? iron : nitrogen } };
      return student.edit([{ type: 'put', collection: 'answers', id: student.self.id, value }]);
    }),
  );
  await region(lecturer, 'Question')
    .getByText(`${audience + 1} answers`)
    .waitFor();
  await desk.step('asked', lecturer, phone);
  await button(region(lecturer, 'Question'), 'Reveal').click();
  const winner = expect.stringContaining(`${IRON}Yours${audience * 0.75 + 1}`);
  await expect.poll(textsOf(phone, '.votes')).toEqual([winner, expect.anything()]);
  await desk.step('revealed', lecturer, phone);

  server.child.kill('SIGINT');
  await server.ended;
  await phone.getByText('Offline, and trying to reconnect').waitFor();
  await desk.step('stopped', lecturer, phone);
  expect((await desk.open(file, server.port)).links).toEqual(server.links);
  await lecturer.getByText('Saved', { exact: true }).waitFor();
  await lecturer.getByText(`${audience + 1} of ${audience + 1} following`).waitFor();
  await desk.step('restarted', lecturer, phone);
  const closeUp = await cameraOf(lecturer);
  await button(region(lecturer, 'Question'), 'End question').click();
  await button(lecturer, 'End presentation').click();
  await region(phone, 'Question').waitFor({ state: 'detached' });
  await Promise.all([lecturer.close(), phone.close(), ...students.map((student) => student.close())]);

  const reader = await desk.browse(server.links.view, { phone: true, lan: true });
  await desk.step('back from the view link', reader);
  await button(reader, '5 views').tap();
  await button(reader, 'Next view').tap();
  await expect.poll(shownOf(reader)).toMatchObject({ colour: { column: 'chain' } });
  await desk.step('revising Chains', reader);
  await openTab(reader, 'Views');
  expect(await textsOf(reader, '.entry strong')()).toEqual(VIEWS);
  await reader.getByText(captionOf('Iron')).tap();
  await expect.poll(async () => (await cameraOf(reader)).position).toEqual(closeUp.position);
  await expect.poll(textsOf(reader, '.measurement')).toEqual([distance]);
  await desk.step('revising Iron', reader);
}
