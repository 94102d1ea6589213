// Takes the README's picture, docs/room.png: the molecule demo, shared by four viewers.
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { placeEye } from '#shared/projection/orientation';
import { composeView, unprojectPoint } from '#shared/projection/view';
import { randomId } from '#shared/room/ids';
import { connect } from '#shared/sync/connect';
import { addDemo } from '#shared/sync/upload';
import { startServer } from '../server/index.ts';
import { launchBrowser } from './support/browser.ts';
import { finalPicture } from './support/page.ts';

const PICTURE = join(import.meta.dirname, '../docs/room.png');
const SIZE = { width: 1280, height: 680 };
/** Each with the pixel where their camera shows. */
const GUESTS = [
  { name: 'Curious Otter', colour: '#c4520a', x: 215, y: 330 },
  { name: 'Calm Heron', colour: '#0b8080', x: 870, y: 380 },
  { name: 'Swift Lynx', colour: '#b03ab8', x: 320, y: 130 },
];
/** Rows of the demo. */
const [FIRST_PHOSPHORUS, PHOSPHORUS_A_TURN_ON] = [20, 225];
const NOTED_ATOM = 1001;

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
const { links } = await server.createRoom('Protein on DNA');
const guests = GUESTS.map(({ name, colour }) => connect(links.edit, { WebSocket, name, colour }));
await Promise.all(guests.map((guest) => guest.ready));
const { layer } = await addDemo(guests[0], 'molecule');

const page = await browser.newPage({ viewport: SIZE, colorScheme: 'dark', reducedMotion: 'reduce' });
await page.addInitScript(() => {
  localStorage['ballroom:name'] = 'Bright Finch';
  localStorage['ballroom:colour'] = '#4263eb';
});
await page.goto(links.edit);
await finalPicture(page);
await page.evaluate(() => {
  ballroom.viewpoint.adjust({
    position: [0, -14, 0],
    pan: 0.35,
    pitch: 0.12,
    tilt: Math.PI - 0.12,
    focalLength: 108,
  });
});
await finalPicture(page);

const { camera, viewport, up, noted } = await page.evaluate(
  async (ball) => {
    const { camera, viewport, scene } = ballroom;
    while (!scene.locate(ball)) await new Promise(requestAnimationFrame);
    const noted = { ball, world: scene.locate(ball).world };
    return { camera: camera.value, viewport: viewport.value, up: scene.drawable.up, noted };
  },
  { layer, id: NOTED_ATOM },
);
const view = composeView(camera, viewport, up);
for (const [at, { x, y }] of GUESTS.entries()) {
  const turned = {
    ...camera,
    pan: camera.pan + (x - view.centreX) / 400,
    pitch: camera.pitch - (y - view.centreY) / 300,
  };
  guests[at].setPresence({ camera: placeEye(turned, unprojectPoint(view, x, y, 0), up) });
}

function by({ self: { id, name, colour } }) {
  return { author: { viewer: id, name, colour }, createdAt: Date.now() };
}
const put = (guest, collection, id, value) =>
  guest.edit([{ type: 'put', collection, id, value: { ...by(guest), ...value } }]);
const [otter, heron] = guests;
const balls = [FIRST_PHOSPHORUS, PHOSPHORUS_A_TURN_ON].map((id) => ({ layer, id }));
await put(otter, 'measurements', randomId(), { balls });
const note = { ball: noted.ball, place: noted.world, camera, frame: 0, resolved: false };
await put(heron, 'notes', 'zipper', { ...note, text: 'What holds the two arms together?' });
await put(otter, 'replies', randomId(), {
  note: 'zipper',
  text: 'In a real zipper, a leucine at every seventh residue.',
});

await page.getByRole('button', { name: /^Note by/ }).click();
await page.mouse.move(0, 0);
await page.evaluate(() => document.activeElement.blur());
await page.locator('.measurement').waitFor();
await finalPicture(page);
await page.screenshot({ path: PICTURE });

await Promise.all([browser.close(), ...guests.map((guest) => guest.close())]);
await server.close();
