import { createRasteriser } from '#shared/raster/rasteriser';
import { type Contender, type Timing, timeOrbit } from './contender.ts';
import { threePoints } from './peers/three-points.ts';
import { type BenchScene, cameraAt, generateScene, type SceneName, toDrawScene, VIEWPORT } from './scenes.ts';

/** Draws on this one thread, and puts each picture on a canvas. */
function cpuRenderer(scene: BenchScene, closer: number): Contender {
  const drawable = toDrawScene(scene);
  const rasteriser = createRasteriser();
  const canvas = Object.assign(document.createElement('canvas'), VIEWPORT);
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('This browser has no 2D canvas.');
  const image = context.createImageData(VIEWPORT.width, VIEWPORT.height);
  const [culled, brute] = [false, true].map(
    (bruteForce) => rasteriser.draw(drawable, cameraAt(scene, 0, closer), VIEWPORT, { bruteForce }).pixels,
  );
  if (culled.some((value, at) => value !== brute[at])) throw new Error('Culling changed the picture.');
  return {
    canvas,
    draw(camera) {
      rasteriser.draw(drawable, camera, VIEWPORT, { into: image.data.buffer });
      context.putImageData(image, 0, 0);
    },
    dispose() {},
  };
}

export function timeCpu(name: SceneName, count: number, closer = 1): Promise<Timing> {
  const scene = generateScene(name, count);
  return timeOrbit(cpuRenderer(scene, closer), scene, closer);
}

export function timeThreePoints(name: SceneName, count: number, closer = 1): Promise<Timing> {
  const scene = generateScene(name, count);
  return timeOrbit(threePoints(scene), scene, closer);
}
