import { expect, it } from 'vitest';
import {
  cameraOf,
  finalPicture,
  findBall,
  readPixels,
  seriousViolations,
  touch,
  usePages,
} from '../support/page.ts';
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
  searchBox,
  textsOf,
} from '../support/tools.ts';

const pages = usePages();

const SURVEY = [
  'id,easting,northing,elevation,label',
  'a1,637000.125,4849000.5,120,kerb',
  `b2,637030.125,4849040.5,120,${HOSTILE}`,
  'c3,637060.5,4849005.25,150,roof',
  'd4,637005.5,4849050.75,170,roof',
].join('\n');

const selectionsOf = (page) => () =>
  page.evaluate(() =>
    Object.values(ballroom.document.value.selections).map(
      ({ author, effect, count }) => `${author.name} ${effect} ${count}`,
    ),
  );

it("shows a ball's true coordinates and fields, and points at the same spot for everyone", async () => {
  const { editor, phone } = await classroom(pages, { 'survey.csv': SURVEY });
  const spot = await findBall(editor, 'b2');
  await editor.mouse.move(spot.x, spot.y);
  const values = expect.arrayContaining([
    expect.stringMatching(/^637030.125/),
    expect.stringMatching(/^4849040.5/),
    HOSTILE,
  ]);
  await expect.poll(textsOf(editor, '[role=tooltip] dd')).toEqual(values);
  await pickBalls(phone, 'b2');
  await expect.poll(textsOf(phone, '.details dd')).toEqual(values);
  expect(await barriersOn(phone)).toEqual([]);
  await button(phone, 'Close details').tap();

  await phone.evaluate(() => ballroom.viewpoint.adjust({ pan: 2 }));
  await finalPicture(phone);
  const missesBy = (page, name, id) => async () =>
    gap(await middleOf(page.getByRole('img', { name })), await findBall(page, id));
  await editor.keyboard.down('l');
  await expect.poll(missesBy(phone, "Editor's pointer", 'b2')).toBeLessThan(15);
  await editor.keyboard.up('l');
  await phone.getByRole('img', { name: "Editor's pointer" }).waitFor({ state: 'detached' });

  await touch(phone, await findBall(phone, 'c3'));
  await expect.poll(missesBy(editor, "Student's pointer", 'c3')).toBeLessThan(30);
  await button(editor, 'Present').click();
  await editor.getByRole('img', { name: "Student's pointer" }).waitFor({ state: 'detached' });
  expect(await phone.getByRole('img', { name: 'Your pointer' }).count()).toBe(1);
});

it("selects by click, lasso and search, in the owner's colour, and a view link for itself alone", async () => {
  const { editor, phone } = await classroom(pages, { 'survey.csv': SURVEY });
  await editor.keyboard.press('v');
  await pickBalls(editor, 'a1');
  await editor.keyboard.down('Shift');
  await pickBalls(editor, 'c3', 'b2', 'c3');
  await editor.keyboard.up('Shift');
  await editor.waitForFunction(() =>
    document.querySelector('.tool-options[aria-busy=false]')?.textContent.startsWith('2 rows'),
  );
  const colourOf = async (id) => {
    await finalPicture(phone);
    return (await readPixels(phone)).at(await findBall(phone, id));
  };
  const isMagenta = ([red, green, blue]) => red > 2 * green && blue > 2 * green;
  await expect.poll(async () => isMagenta(await colourOf('b2'))).toBe(true);
  await expect
    .poll(() => savedLines(editor, 'Save selection as CSV'))
    .toEqual([
      'id,easting,northing,elevation,label',
      'a1,637000.125,4849000.5,120,kerb',
      `b2,637030.125,4849040.5,120,'${HOSTILE}`,
    ]);

  await button(phone, 'Select').tap();
  await button(phone, 'Lasso').tap();
  const before = await cameraOf(phone);
  const { x, y } = await findBall(phone, 'd4');
  const finger = await touch(phone, { x: x - 25, y: y - 25 });
  for (const [right, down] of [
    [25, -25],
    [25, 25],
    [-25, 25],
  ])
    await finger.move({ x: x + right, y: y + down });
  await finger.lift();
  await expect.poll(selectionsOf(phone)).toEqual(['Editor highlight 2', 'Student highlight 1']);
  expect(await cameraOf(phone)).toEqual(before);
  expect(await barriersOn(phone)).toEqual([]);
  expect((await savedLines(phone, 'Save selection as CSV'))[1]).toMatch(/^d4,/);
  await button(phone, 'Clear selection').tap();
  await expect.poll(selectionsOf(phone)).toEqual(['Editor highlight 2']);

  await button(editor, 'Search').click();
  await searchBox(editor).fill('elevation > 140');
  await editor.keyboard.press('Enter');
  await editor.getByText(/^2 of \d+ rows$/).waitFor();
  expect(await seriousViolations(editor)).toEqual([]);
  await button(editor, 'Isolate').first().click();
  await expect.poll(selectionsOf(phone)).toEqual(['Editor isolate 2']);
  await expect.poll(async () => Math.min(...(await colourOf('a1')))).toBeGreaterThan(230);
  await button(phone, 'Show all').tap();
  await expect.poll(selectionsOf(phone)).toEqual([]);
  expect(await selectionsOf(editor)()).toEqual(['Editor isolate 2']);
});

it('measures balls by id through playback and rotation, and says when one has vanished', async () => {
  const { room, editor, phone } = await classroom(pages);
  await editor.keyboard.press('m');
  await pickBalls(editor, 20, 30);
  await button(editor, 'Angle').click();
  await pickBalls(editor, 20, 10, 30);
  await button(editor, 'Dihedral').click();
  await pickBalls(editor, 20, 10, 30, 40);
  await openTab(editor, 'Measure');
  await expect.poll(textsOf(editor, '.entry strong')).toEqual(['-90.0°', '90.0°', '5.000']);

  await button(phone, 'Measure').tap();
  await pickBalls(phone, 40, 50);
  await expect.poll(textsOf(phone, '.measurement')).toEqual(expect.arrayContaining(['5.745', '-90.0°']));
  expect(await barriersOn(phone)).toEqual([]);

  await editor.getByRole('slider', { name: 'Frame' }).fill('3');
  await openTab(phone, 'Measure');
  await expect
    .poll(textsOf(phone, '.entry strong'))
    .toEqual(['Not in this frame', '-90.0°', '90.0°', '7.211']);
  const lines = await savedLines(editor, 'Save measurements as CSV');
  expect(lines).toHaveLength(4);
  expect(lines[1]).toMatch(
    /^distance,7\.2111025\d+,,3,Editor,20[^,]+Z,run.dump,20,Particle 20,run.dump,30,Particle 30,,/,
  );

  await button(editor, 'Delete dihedral').click();
  await button(editor, 'Delete angle').click();
  await editor.evaluate(
    (id) =>
      ballroom.change([
        { type: 'patch', collection: 'layers', id, fields: { rotation: [0, 0, 1], stretch: [0.5, 1, 1] } },
      ]),
    room.layers[0],
  );
  await finalPicture(editor);
  expect(await textsOf(editor, '.measurement')()).toEqual(['7.211']);
  const ends = (await editor.locator('.line').getAttribute('d')).match(/[\d.]+/g).map(Number);
  expect(gap({ x: ends[0], y: ends[1] }, await findBall(editor, 20))).toBeLessThan(1);
  expect(gap({ x: ends[2], y: ends[3] }, await findBall(editor, 30))).toBeLessThan(1);
  expect(await seriousViolations(editor)).toEqual([]);
});

it('reaches balls with the keyboard alone', async () => {
  const room = await pages.roomWith({ 'run.dump': DUMP });
  const page = await pages.open(room.links.view);
  await openTab(page, 'Select');
  await searchBox(page).fill('type 2');
  await page.keyboard.press('Enter');
  await button(page, 'Particle 30').press('Enter');
  await region(page, 'Ball details').getByText('Particle 30').waitFor();
  await finalPicture(page);
  await button(page, 'Measure this particle').press('Enter');
  await button(page, 'Particle 40').press('Enter');
  await expect.poll(textsOf(page, '.measurement')).toEqual(['4.000']);
  await page.keyboard.press('Escape');
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press('Enter');
  await region(page, 'Ball details').getByText('Particle 30').waitFor();
});
