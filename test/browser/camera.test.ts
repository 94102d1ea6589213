import { expect, it } from 'vitest';
import { eyePosition } from '#shared/projection/orientation';
import { distance } from '#shared/projection/vector';
import { cameraOf, drag, finalPicture, findBall, swipe, touch, usePages } from '../support/page.ts';
import { button, enter, huesOfThree, SMALL, THREE_BALLS, unfold } from '../support/page-data.ts';

const pages = usePages();

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

async function rested(page) {
  await finalPicture(page);
  return cameraOf(page);
}

it('moves by mouse: zooms to the cursor, slides, pivots and fits', async () => {
  const page = await pages.open((await pages.roomWith(THREE_BALLS)).links.view, {
    ...SMALL,
    reducedMotion: null,
  });
  const fitted = await cameraOf(page);
  const red = await findBall(page, 0);

  await page.mouse.move(red.x, red.y);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await rested(page)).focalLength).toBeLessThan(0.8 * fitted.focalLength);
  expect(apart(await findBall(page, 0), red)).toBeLessThan(3);

  await drag(page, { x: 400, y: 300 }, { x: 450, y: 300 }, 'right');
  expect((await rested(page)).pan).toBeCloseTo(fitted.pan, 9);
  const slid = await findBall(page, 0);
  expect(slid.x - red.x).toBeGreaterThan(30);

  await page.mouse.dblclick(slid.x, slid.y);
  await expect.poll(async () => apart(await findBall(page, 0), { x: 400, y: 300 })).toBeLessThan(3);

  await page.mouse.dblclick(780, 130);
  await expect.poll(async () => (await cameraOf(page)).focalLength).toBeCloseTo(fitted.focalLength, 3);
});

it('moves by keys, numbers and the gizmo, and offers the way back to the data', async () => {
  const page = await pages.open((await pages.roomWith(THREE_BALLS)).links.view, SMALL);
  await button(page, 'Look along Z').press('Enter');
  expect(await rested(page)).toMatchObject({ pitch: Math.PI / 2, tilt: 0 });
  const [red, green, blue] = await Promise.all([0, 1, 2].map((id) => findBall(page, id)));
  expect(green.x).toBeGreaterThan(red.x);
  expect(blue.y).toBeLessThan(red.y);

  await button(page, 'Panel').click();
  await page.getByRole('tab', { name: 'Camera' }).click();
  await unfold(page, 'Position and angles');
  await enter(page, 'Pitch (°)', 30);
  await enter(page, 'Tilt (°)', '22,5');
  const typed = await rested(page);
  expect([typed.pitch, typed.tilt]).toEqual([expect.closeTo(Math.PI / 6), expect.closeTo(Math.PI / 8)]);

  await button(page, 'Fly').click();
  await button(page, 'Close the panel').click();
  await page.keyboard.press('ArrowRight');
  const looked = await rested(page);
  expect(looked.pan).toBeGreaterThan(typed.pan);
  expect(distance(eyePosition(looked, 'z'), eyePosition(typed, 'z'))).toBeLessThan(1e-6);
  await page.keyboard.press('q');
  expect((await rested(page)).tilt).toBeGreaterThan(looked.tilt);

  await page.keyboard.down('Shift');
  await page.keyboard.down('w');
  await button(page, 'Back to the data').waitFor();
  await page.keyboard.up('w');
  await page.keyboard.up('Shift');
  await page.keyboard.press('f');
  await finalPicture(page);
  expect(await huesOfThree(page)).toEqual(['red', 'green', 'blue']);
});

it('moves by touch: one finger orbits, and two move, zoom and tilt', async () => {
  const page = await pages.open((await pages.roomWith(THREE_BALLS)).links.view, { phone: true, lan: true });
  const fitted = await cameraOf(page);
  await swipe(page, { x: 150, y: 400 }, { x: 230, y: 400 });
  await expect.poll(async () => (await cameraOf(page)).pan).toBeGreaterThan(fitted.pan + 0.3);

  const pair = (angle, reach) =>
    [1, -1].map((sign) => ({
      x: 200 + sign * reach * Math.cos(angle),
      y: 450 + sign * reach * Math.sin(angle),
    }));
  const fingers = await touch(page, ...pair(0, 50));
  for (const step of [1, 2, 3, 4]) await fingers.move(...pair(step * 0.25, 50 + step * 12.5));
  await fingers.lift();
  await expect.poll(async () => (await cameraOf(page)).focalLength / fitted.focalLength).toBeCloseTo(0.5, 1);
  expect((await cameraOf(page)).tilt).toBeGreaterThan(0.5);
});

it("keeps the gizmo's axes apart, and the gizmo off the balls that a small phone is to tap", async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const page = await pages.open(links.view, { phone: true, viewport: { width: 360, height: 640 } });
  for (const turn of [0, 1, 2, 3]) {
    await page.evaluate(
      (turn) => ballroom.viewpoint.adjust({ pan: ((2 * turn + 1) * Math.PI) / 4, pitch: 0 }),
      turn,
    );
    await finalPicture(page);
    for (const axis of 'XYZ') await button(page, `Look along ${axis}`).tap({ trial: true, timeout: 5000 });
  }
  await button(page, 'Measure').tap();
  await button(page, 'Look along X').waitFor({ state: 'hidden' });

  await button(page, 'Menu').tap();
  await page.keyboard.press('Escape');
  await button(page, 'Help').waitFor({ state: 'hidden' });
  expect(await button(page, 'Measure').getAttribute('aria-pressed')).toBe('true');
});
