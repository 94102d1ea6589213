import { describe, expect, it } from 'vitest';
import { cameraOf, difference, drag, finalPicture, findBall, readPixels, usePages } from '../support/page.ts';
import {
  button,
  expectToShareCamera,
  huesOfThree,
  SMALL,
  THREE_BALLS,
  unfold,
} from '../support/page-data.ts';

const pages = usePages();
const RGB = ['red', 'green', 'blue'];

describe.each(['cpu', 'webgl'])('with the %s renderer', (renderer) => {
  it('shows two people one scene from their own cameras, then following and a spin', async () => {
    const { links } = await pages.roomWith(THREE_BALLS);
    const [ada, bo] = await Promise.all([
      pages.open(links.edit, { ...SMALL, renderer, name: 'Ada' }),
      pages.open(links.view, { ...SMALL, renderer, name: 'Bo' }),
    ]);
    expect(await ada.locator('canvas').getAttribute('data-renderer')).toBe(renderer);
    const first = await readPixels(bo);
    expect(await huesOfThree(bo, first)).toEqual(RGB);

    await drag(ada, { x: 400, y: 300 }, { x: 500, y: 330 });
    await finalPicture(ada);
    const turned = await readPixels(ada);
    expect(await huesOfThree(ada, turned)).toEqual(RGB);
    expect(difference(turned, first)).toBeGreaterThan(0.01);
    await bo.locator('.viewer-camera', { hasText: 'Ada' }).locator('span').waitFor();
    expect(difference(await readPixels(bo), first)).toBe(0);

    await button(bo, 'Follow Ada').click();
    await expectToShareCamera(bo, ada);
    await finalPicture(bo);
    expect(difference(await readPixels(bo), turned)).toBeLessThan(0.002);

    await button(bo, 'Panel').click();
    await button(bo, 'Hide three.csv').waitFor();
    expect(await button(bo, /^Name and placement/).count()).toBe(0);
    await button(bo, 'Panel').click();
    await finalPicture(bo);
    const still = await findBall(bo, 0);
    await button(ada, 'Panel').click();
    await unfold(ada, 'Name and placement');
    await button(ada, 'Spin gently').click();
    await button(ada, 'Panel').click();
    await expect.poll(async () => Math.abs((await findBall(bo, 0)).x - still.x)).toBeGreaterThan(30);

    await button(ada, 'Panel').click();
    await button(ada, 'Spin gently').click();
    await button(ada, 'Panel').click();
    await Promise.all([finalPicture(ada), finalPicture(bo)]);
    await expect
      .poll(async () => difference(await readPixels(bo), await readPixels(ada)))
      .toBeLessThan(0.002);
    expect(difference(await readPixels(bo), turned)).toBeGreaterThan(0.005);
  });
});

it('gives a viewer their camera back after a reload, and takes a duplicated tab for the same viewer', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const page = await pages.open(links.edit, { ...SMALL, name: 'Ada' });
  await drag(page, { x: 400, y: 300 }, { x: 520, y: 260 });
  await finalPicture(page);
  const { pan } = await cameraOf(page);

  await page.reload();
  await finalPicture(page);
  expect((await cameraOf(page)).pan).toBeCloseTo(pan, 2);

  const [copy] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ]);
  await finalPicture(copy);
  const selfOf = (tab) =>
    tab.evaluate(() => ['id', 'name', 'colour', 'role'].map((key) => ballroom.client.self[key]));
  expect(await selfOf(copy)).toEqual(await selfOf(page));
  expect(await button(copy, 'Follow Ada').count()).toBe(0);
});
