import { expect, it } from 'vitest';
import { cameraOf, drag, finalPicture, findBall, swipe, usePages } from '../support/page.ts';
import { button, expectToShareCamera, huesOfThree, SMALL, THREE_BALLS } from '../support/page-data.ts';
import { joinRoom } from '../support/server.ts';

const pages = usePages();

it('leads a phone on the LAN: late joining, looking away, calling back, reloading and ending', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const ada = await pages.open(links.edit, {
    viewport: { width: 1000, height: 500 },
    name: 'Ada',
    colour: '#0b8080',
  });
  await button(ada, 'Present').click();
  // The red ball goes to the far left of a wide picture.
  const red = await findBall(ada, 0);
  await drag(ada, red, { x: 120, y: red.y }, 'right');

  const phone = await pages.open(links.view, { phone: true, lan: true });
  await phone.getByText('Ada is presenting').waitFor();
  await ada.getByText('1 of 1 following').waitFor();
  await expectToShareCamera(phone, ada);
  await finalPicture(phone);
  const [seen, held] = [await findBall(ada, 0), await findBall(phone, 0)];
  expect(held.x / 390).toBeCloseTo(seen.x / 1000, 2);
  expect(await huesOfThree(phone)).toEqual(['red', 'green', 'blue']);
  expect(await phone.locator('.follow-border').evaluate((border) => border.style.borderColor)).toBe(
    'rgb(11, 128, 128)',
  );

  const lookAway = async () => {
    await swipe(phone, { x: 150, y: 250 }, { x: 260, y: 250 });
    await ada.getByText('0 of 1 following').waitFor();
  };
  await lookAway();
  expect(await ada.locator('.viewer-camera').count()).toBe(0);
  await button(phone, 'Back to Ada').tap();
  await expectToShareCamera(phone, ada);

  await lookAway();
  await button(phone, 'Panel').tap();
  await button(phone, 'Hide three.csv').tap();
  await button(phone, 'Close the panel').tap();
  await finalPicture(phone);
  expect(await huesOfThree(phone)).toEqual(['other', 'other', 'other']);
  await button(ada, 'Call back').click();
  await expectToShareCamera(phone, ada);
  await finalPicture(phone);
  expect(await huesOfThree(phone)).toEqual(['red', 'green', 'blue']);

  await ada.reload();
  await ada.getByText('1 of 1 following').waitFor();
  await drag(ada, { x: 600, y: 300 }, { x: 650, y: 300 });
  await finalPicture(ada);
  await expectToShareCamera(phone, ada);

  await button(ada, 'End presentation').click();
  await phone.locator('.follow-border').waitFor({ state: 'detached' });
  expect(await button(phone, 'Back to Ada').count()).toBe(0);
});

it('stays uncluttered in a room of 200', async () => {
  const { links } = await pages.roomWith(THREE_BALLS);
  const page = await pages.open(links.edit, SMALL);
  const camera = await cameraOf(page);
  const crowd = await Promise.all(
    Array.from({ length: 199 }, (_, at) => joinRoom(links.view, { name: `Guest ${at}` })),
  );
  for (const [at, guest] of crowd.entries())
    guest.setPresence({ camera: { ...camera, pan: at, pitch: Math.sin(at) } });

  await button(page, '+195: all 200 people').waitFor();
  expect(await button(page, /^Follow /).count()).toBe(4);
  await expect.poll(() => page.locator('.viewer-camera').count()).toBeGreaterThan(0);
  expect(await page.locator('.viewer-camera').count()).toBeLessThanOrEqual(8);

  await button(page, 'Present').click();
  await page.getByText('199 of 199 following').waitFor();
  expect(await page.locator('.viewer-camera').count()).toBe(0);
});
