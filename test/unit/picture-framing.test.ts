import { expect, onTestFinished, test } from 'vitest';
import { composeShot, reduceShot } from '#shared/picture/shot';
import { composeView, DEFAULT_CAMERA, projectPoint } from '#shared/projection/index';
import { createDocument, createLayer } from '#shared/room/document';
import { createScene } from '#shared/scene/create-scene';
import { createMemoryBlobs } from '../support/blobs.ts';
import { describeAs, frameOf } from '../support/scenes.ts';

const ENDS = [
  [-10, 0, 0],
  [10, 0, 0],
];
const byKind = { colour: { by: 'class', column: 'kind' }, size: { by: 'fixed', radius: 0.3 } };
const screen = {
  camera: { ...DEFAULT_CAMERA, focalLength: 20 },
  viewport: { width: 1440, height: 900, shift: [30, 0] },
};

/** A layer for each style, by name. */
async function subjectOf(styles) {
  const memory = createMemoryBlobs();
  const { manifest } = await memory.store([frameOf(ENDS, { kind: ['oak', 'ash'] })], {
    ...describeAs('particles'),
    unit: 'nm',
  });
  const scene = createScene({ readBlob: memory.readBlob, memoryBudget: 2 ** 24 });
  onTestFinished(() => scene.dispose());
  const empty = createDocument('Wood');
  const layers = Object.fromEntries(
    Object.keys(styles).map((name) => [name, createLayer(name, manifest, 0)]),
  );
  const document = { ...empty, settings: { ...empty.settings, up: '-y' }, layers, styles };
  scene.update({ document, theme: 'light', now: 0 });
  await scene.settled();
  return { scene, measurements: [], screen };
}

const viewOf = (shot) => composeView(shot.camera, shot.viewport, '-y', shot.pixelRatio);

test.each([
  [2400, 2400],
  [600, 1200],
  [1920, 1080],
])('a picture of %d by %d holds all that the screen showed, beside its legend', async (width, height) => {
  const shot = composeShot(await subjectOf({ trees: byKind }), { width, height });
  const legendLeft =
    Number(/<g transform="translate\((\d+) 14\)/.exec(shot.annotations)[1]) * shot.pixelRatio;
  const [left, right] = ENDS.map((end) => projectPoint(viewOf(shot), end).x);
  expect(left).toBeGreaterThan(0);
  expect(right).toBeLessThan(legendLeft);
  expect(right - left).toBeGreaterThan(0.7 * width);
  expect(shot.camera).toEqual({ ...screen.camera, fov: expect.any(Number) });
});

test('legends name their layers, and a hidden layer has none', async () => {
  const subject = await subjectOf({ north: byKind, south: byKind, secret: { ...byKind, hidden: true } });
  const { annotations } = composeShot(subject, { width: 1440, height: 900 });
  expect(annotations.match(/>(north|south|secret|oak)</g)).toEqual(['>north<', '>oak<', '>south<', '>oak<']);
});

test('the scale bar is as long as it says, in a preview too', async () => {
  const shot = composeShot(await subjectOf({ trees: byKind }), { width: 2400, height: 2400 });
  const [, width, length] = /id="scale-bar".*?v6h([\d.]+)v.*?>([\d.]+) nm</
    .exec(shot.annotations)
    .map(Number);
  for (const each of [shot, reduceShot(shot, 300)]) {
    expect(width * each.pixelRatio).toBeCloseTo(length * viewOf(each).zoom, 1);
  }
});
