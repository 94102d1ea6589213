import { join } from 'node:path';
import { expect } from 'vitest';
import { findBall, type Pixels, readPixels } from './page.ts';
import { temporaryDirectory } from './server.ts';

/** Rows 0, 1 and 2 are a large red, green and blue ball. No axis view hides one behind another. */
export const THREE_BALLS = {
  'three.csv': [
    'x,y,z,radius,red,green,blue,kind,mass',
    '-6,-2,-3,2,230,20,20,apple,1.5',
    '5,-4,1,2,20,200,20,lime,2.5',
    '0,5,4,2,20,20,230,plum,3.5',
  ].join('\n'),
};

/** A small window draws quickly without a GPU. */
export const SMALL = { viewport: { width: 800, height: 600 } };

/** `red`, `green` or `blue` where a pixel is clearly one of them. */
export function hueOf([red, green, blue]: number[]): string {
  const [name, value] = Object.entries({ red, green, blue }).sort((a, b) => b[1] - a[1])[0];
  return 2 * value > red + green + blue ? name : 'other';
}

/** The hues on screen where the three balls should be. */
export async function huesOfThree(page, pixels?: Pixels): Promise<string[]> {
  const picture = pixels ?? (await readPixels(page));
  const spots = await Promise.all([0, 1, 2].map((id) => findBall(page, id)));
  return spots.map((spot) => hueOf(picture.at(spot)));
}

export function button(page, name: string | RegExp) {
  return page.getByRole('button', { name, exact: true });
}

/** Types into a field of the page, as a person would. */
export async function enter(page, name: string, text: string | number): Promise<void> {
  const field = page.getByRole('textbox', { name, exact: true });
  await field.fill(String(text));
  await field.press('Enter');
}

/** Waits until a follower shows the leader's pivot, angles and distance. */
export async function expectToShareCamera(follower, leader): Promise<void> {
  const pose = (page) =>
    page.evaluate(() => {
      const { position, pan, pitch, tilt, focalLength } = ballroom.camera.value;
      return { position, angles: [pan, pitch, tilt], focalLength };
    });
  const gap = async () => {
    const [a, b] = await Promise.all([pose(follower), pose(leader)]);
    const lengths = [
      ...a.position.map((value, axis) => value - b.position[axis]),
      a.focalLength - b.focalLength,
    ];
    const angles = a.angles.map((angle, at) => Math.sin((angle - b.angles[at]) / 2));
    return Math.hypot(...lengths.map((length) => length / b.focalLength), ...angles);
  };
  await expect.poll(gap).toBeLessThan(0.002);
}

/** Opens a folded part of the panel. */
export function unfold(page, title: string): Promise<void> {
  return page.getByRole('button', { name: new RegExp(`^${title}`), expanded: false }).click();
}

export async function saveFromDialog(page): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save').click()]);
  const path = join(temporaryDirectory(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}
