import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { complete } from '#shared/async/steps';
import { drawSvg } from '#shared/picture/svg';
import { DEFAULT_CAMERA } from '#shared/projection/index';
import { drawPng, rasteriseSvg } from '../../server/pictures/png.ts';
import {
  arrangedBatches,
  batchOf,
  layerOf,
  packColour,
  randomMeshShot,
  randomShot,
  sceneOf,
} from '../support/drawables.ts';

function shotOf({ scene, camera, viewport }) {
  const drawable = {
    ...scene,
    look: { ...scene.look, background: scene.look.background ?? [255, 255, 255] },
  };
  return {
    drawable,
    paper: drawable.look.background,
    camera,
    viewport,
    width: viewport.width,
    height: viewport.height,
    pixelRatio: 1,
    annotations: '',
  };
}

/** The mean of each pixel's worst channel, and the share of pixels above 48. */
async function difference(given) {
  const shot = shotOf(given);
  const svg = await rasteriseSvg(complete(drawSvg(shot)));
  const png = PNG.sync.read(Buffer.from(await drawPng(shot))).data;
  const worst = Array.from({ length: png.length / 4 }, (_, pixel) =>
    Math.max(...[0, 1, 2].map((channel) => Math.abs(png[4 * pixel + channel] - svg[4 * pixel + channel]))),
  );
  return {
    mean: worst.reduce((sum, value) => sum + value) / worst.length,
    far: worst.filter((value) => value > 48).length / worst.length,
  };
}

test('the SVG, once rasterised, is the PNG within the tolerance of docs/rendering.md', async () => {
  const results = [];
  for (let seed = 0; seed < 24; seed++) {
    const shot = seed % 2 ? randomMeshShot(seed, 60) : randomShot(seed, 400);
    if (seed % 3 === 0) shot.scene.layers[0].opacity = 0.5;
    results.push({ seed, ...(await difference(shot)) });
  }
  expect(results.filter(({ mean, far }) => mean > 12 || far > 0.03)).toEqual([]);
});

const viewport = { width: 240, height: 160 };
const GREEN = packColour(30, 180, 60);

test('a backbone is a lit tube, and shows none of the atoms within it', async () => {
  const path = Array.from({ length: 60 }, (_, at) => [
    4 * at - 120,
    50 * Math.sin(at / 4),
    50 * Math.cos(at / 4),
  ]);
  const ends = Float32Array.from(path.slice(1).flatMap((end, at) => [...path[at], ...end]));
  const sticks = [{ ends, colours: new Uint32Array(ends.length / 3).fill(GREEN), radius: 12 }];
  const scene = sceneOf([layerOf([batchOf(path.map((at) => ({ at, radius: 10 })))], { sticks })]);
  const shot = { scene, camera: DEFAULT_CAMERA, viewport };
  expect(complete(drawSvg(shotOf(shot)))).not.toContain('<circle');
  expect((await difference(shot)).mean).toBeLessThan(4);
});

test('balls that pierce one another, and the faces of a cut, are where the PNG has them', async () => {
  const balls = [-70, -20, 30, 80].map((x, at) => ({
    at: [x, 9 * at, 15 * at],
    radius: 50,
    colour: packColour(80 * at, 90, 200),
  }));
  const shot = {
    scene: sceneOf([layerOf([batchOf(balls)])]),
    camera: { ...DEFAULT_CAMERA, near: -15 },
    viewport,
  };
  const { mean, far } = await difference(shot);
  expect(mean).toBeLessThan(3);
  expect(far).toBeLessThan(0.005);
});

test.each([1, 0.5])('of 50,000 equal points of opacity %d, a few circles are left', (opacity) => {
  const balls = Array.from({ length: 50_000 }, () => ({ at: [0, 0, 0], radius: 80 }));
  const scene = sceneOf([layerOf(arrangedBatches(balls), { opacity })]);
  const svg = complete(drawSvg(shotOf({ scene, camera: DEFAULT_CAMERA, viewport })));
  expect(svg.match(/<circle/g).length).toBeLessThan(30);
});

test('two figures in one page share no gradient or clip', () => {
  const idsOf = (seed) => complete(drawSvg(shotOf(randomShot(seed, 200)))).match(/(?<=url\(#)[^)]+/g);
  const first = idsOf(5);
  expect(first.length).toBeGreaterThan(0);
  expect(idsOf(10).filter((id) => first.includes(id))).toEqual([]);
});

test('a hairline far longer than the picture is drawn across it', async () => {
  const ends = Float32Array.of(-1e12, 3, 0, 1e12, 3, 0);
  const sticks = [{ ends, colours: Uint32Array.of(GREEN, GREEN), radius: 0 }];
  const shot = { scene: sceneOf([layerOf([], { sticks })]), camera: DEFAULT_CAMERA, viewport };
  expect(complete(drawSvg(shotOf(shot))).match(/<path [^>]*stroke=/g)).toHaveLength(2);
  expect((await difference(shot)).mean).toBeLessThan(1);
});
