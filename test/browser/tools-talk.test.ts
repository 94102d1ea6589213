import { expect, it } from 'vitest';
import { cameraOf, finalPicture, findBall, seriousViolations, usePages } from '../support/page.ts';
import { joinRoom } from '../support/server.ts';
import {
  barriersOn,
  button,
  classroom,
  DUMP,
  gap,
  HOSTILE,
  middleOf,
  openTab,
  pickBalls,
  region,
  savedLines,
  textsOf,
} from '../support/tools.ts';

const pages = usePages();

const panOf = (page) => async () => (await cameraOf(page)).pan;
const frameOf = (page) => () => page.evaluate(() => ballroom.scene.layers[0].frameIndex);

async function turnTo(page, pan) {
  await page.evaluate((pan) => ballroom.viewpoint.adjust({ pan }), pan);
  await finalPicture(page);
}

it("pins a note that flies to its author's view, takes replies and is resolved", async () => {
  const { editor, phone } = await classroom(pages, { 'run.dump': DUMP }, 'edit');
  await turnTo(editor, 0.7);
  await editor.keyboard.press('n');
  await pickBalls(editor, 50);
  await editor.getByLabel('Write a note').fill(HOSTILE);
  expect(await seriousViolations(editor)).toEqual([]);
  await editor.keyboard.press('Enter');

  await button(phone, /^Note by Editor/).tap();
  await expect.poll(panOf(phone)).toBeCloseTo(0.7);
  expect(await textsOf(phone, '.thread .prose')()).toEqual([HOSTILE]);
  await phone.getByLabel('Write a reply').fill('It leaves, "soon"');
  await button(phone, 'Reply').tap();
  expect(await barriersOn(phone)).toEqual([]);

  await editor.getByRole('slider', { name: 'Frame' }).fill('4');
  await region(phone, 'Note').getByText('Its ball is not in this frame.').waitFor();
  await openTab(editor, 'Notes');
  await editor.getByText('1 reply').click();
  await expect.poll(frameOf(editor)).toBe(0);
  expect(await frameOf(phone)()).toBe(4);
  expect(await textsOf(editor, '.thread .prose')()).toEqual([HOSTILE, 'It leaves, "soon"']);

  await button(phone, 'Resolve').tap();
  await editor.getByLabel('Show 1 resolved').waitFor();
  expect(await phone.locator('.pin').count()).toBe(0);
  const lines = await savedLines(editor, 'Save notes as CSV');
  expect(lines.map((line) => line.replace(/\d{4}-[^,]+Z/, 'WHEN'))).toEqual([
    'note,kind,author,created,text,resolved,frame,layer,id,name,x,y,z',
    `1,note,Editor,WHEN,'${HOSTILE},true,0,run.dump,50,Particle 50,4,0,5`,
    '1,reply,Student,WHEN,"It leaves, ""soon""",true,0,run.dump,50,Particle 50,4,0,5',
  ]);
  await editor.getByRole('slider', { name: 'Frame' }).fill('2');
  await expect.poll(frameOf(editor)).toBe(2);
  expect(await savedLines(editor, 'Save notes as CSV')).toEqual(lines);
});

it('keeps a crowd of notes to a few pins that do not overlap', async () => {
  const room = await pages.roomWith({ 'run.dump': DUMP });
  const page = await pages.open(room.links.view);
  const [writer, camera] = [await joinRoom(room.links.edit), await cameraOf(page)];
  const author = { viewer: writer.self.id, name: 'Script', colour: '#336699' };
  await writer.edit(
    Array.from({ length: 300 }, (_, at) => {
      const place = [(at % 20) / 5, Math.floor(at / 20) / 4, 2];
      const value = {
        author,
        createdAt: at,
        text: `Note ${at}`,
        ball: null,
        place,
        camera,
        frame: 0,
        resolved: false,
      };
      return { type: 'put', collection: 'notes', id: `n${at}`, value };
    }),
  );
  await page.locator('.pin').first().waitFor();
  const pins = await Promise.all((await page.locator('.pin').all()).map(middleOf));
  expect(pins.length).toBeLessThanOrEqual(30);
  expect(
    Math.min(...pins.flatMap((pin, at) => pins.slice(0, at).map((other) => gap(pin, other)))),
  ).toBeGreaterThan(44);
  expect(await button(page, 'Note').count()).toBe(0);
});

it('saves views that open for one viewer, for everyone from the presenter, in a tour and by link', async () => {
  const { room, editor, phone } = await classroom(pages);
  const lookOf = (page) => () =>
    page.evaluate(() => {
      const [{ frameIndex: frame, style }] = ballroom.scene.layers;
      const hidden = Object.values(ballroom.document.value.selections).length;
      return { frame, scale: style.scale, hidden, pan: Number(ballroom.camera.value.pan.toFixed(2)) };
    });
  const start = { frame: 1, scale: 2, hidden: 0, pan: -1 };
  const detail = { frame: 5, scale: 0.5, hidden: 1, pan: 0.5 };
  async function saveView(name, { frame, scale, pan }) {
    await editor.evaluate(
      ([id, scale]) => ballroom.change([{ type: 'patch', collection: 'styles', id, fields: { scale } }]),
      [room.layers[0], scale],
    );
    await editor.getByRole('slider', { name: 'Frame' }).fill(String(frame));
    await turnTo(editor, pan);
    await button(editor, 'Save this view').click();
    await editor.getByLabel('View name').fill(name);
    await editor.getByLabel('View caption').fill(`About ${name}`);
    await editor.getByLabel('View caption').blur();
  }
  await editor.keyboard.press('v');
  await pickBalls(editor, 10);
  await button(editor, 'Hide').click();
  await openTab(editor, 'Views');
  await saveView(HOSTILE, detail);
  await button(editor, 'Show all').click();
  await saveView('Start', start);
  await button(editor, 'Move up').click();
  expect(await seriousViolations(editor)).toEqual([]);

  await openTab(phone, 'Views');
  await expect.poll(textsOf(phone, '.entry strong')).toEqual(['Start', HOSTILE]);
  await phone.getByText(`About ${HOSTILE}`).tap();
  await expect.poll(lookOf(phone)).toEqual(detail);
  expect(await lookOf(editor)()).toEqual(start);
  expect(await barriersOn(phone)).toEqual([]);

  await button(editor, 'Present').click();
  await editor.keyboard.press('1');
  await expect.poll(textsOf(phone, '.caption .prose')).toEqual(['About Start']);
  await expect.poll(lookOf(phone)).toEqual(start);
  await button(editor, 'Play tour').click();
  await expect.poll(textsOf(phone, '.caption .prose')).toEqual([`About ${HOSTILE}`]);
  await expect.poll(lookOf(phone)).toEqual(detail);
  await button(editor, 'End presentation').click();
  await region(phone, 'Caption').waitFor({ state: 'detached' });

  await editor.evaluate(() =>
    addEventListener('copy', () => Object.assign(window, { copied: document.activeElement.value })),
  );
  await button(editor, 'Copy a link to Start').click();
  const reader = await pages.open(await editor.evaluate(() => window.copied), { phone: true });
  await expect.poll(textsOf(reader, '.caption .prose')).toEqual(['About Start']);
  await expect.poll(lookOf(reader)).toEqual(start);
});

it('asks a room of 200, and shows the tally on the balls only at the reveal', async () => {
  const { room, editor, phone } = await classroom(pages);
  await openTab(editor, 'Views');
  await editor.getByLabel('Write a question').fill(HOSTILE);
  await editor.keyboard.press('Enter');
  await expect.poll(textsOf(phone, '.question-text')).toEqual([HOSTILE]);
  await pickBalls(phone, 10, 40);
  await expect
    .poll(async () => gap(await middleOf(phone.locator('.ring')), await findBall(phone, 40)))
    .toBeLessThan(2);
  expect(await region(phone, 'Ball details').count()).toBe(0);

  const students = await Promise.all(Array.from({ length: 199 }, () => joinRoom(room.links.view)));
  const [question] = Object.keys(students[0].document.questions);
  await Promise.all(
    students.map((student, at) => {
      const value = { question, ball: { layer: room.layers[0], id: at < 149 ? 40 : 50 } };
      return student.edit([{ type: 'put', collection: 'answers', id: student.self.id, value }]);
    }),
  );
  await region(phone, 'Question').getByText('200 answers').waitFor();
  expect(await phone.locator('.tally, .votes').count()).toBe(0);
  expect(await button(phone, 'Reveal').count()).toBe(0);

  await button(editor, 'Reveal').click();
  await expect.poll(textsOf(phone, '.votes')).toEqual(['Particle 40Yours15075%', 'Particle 505025%']);
  expect(
    gap(await middleOf(phone.locator('.tally', { hasText: '150' })), await findBall(phone, 40)),
  ).toBeLessThan(2);
  expect([...(await barriersOn(phone)), ...(await seriousViolations(editor))]).toEqual([]);
  await button(editor, 'End question').click();
  await region(phone, 'Question').waitFor({ state: 'detached' });
});
