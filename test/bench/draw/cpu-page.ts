import type { ViewCamera } from '#shared/projection/camera';
import { createRasteriser } from '#shared/raster/rasteriser';
import { createCpuPainter } from '../../../client/render/cpu/cpu-painter.ts';
import { type Contender, type Timing, timeOrbit } from './contender.ts';
import { threePoints } from './peers/three-points.ts';
import { type BenchScene, cameraAt, generateScene, type SceneName, toDrawScene, VIEWPORT } from './scenes.ts';

/** Every ball at full size in every frame: the painter without the pacer that adapts the detail. */
async function cpuRenderer(scene: BenchScene, closer: number): Promise<Contender> {
  const drawable = toDrawScene(scene);
  const canvas = document.createElement('canvas');
  const painter = createCpuPainter(canvas);
  const draw = async (camera: ViewCamera): Promise<void> => {
    await painter.paint({
      scene: drawable,
      camera,
      viewport: VIEWPORT,
      pixelRatio: 1,
      smooth: false,
      onShown() {},
    });
  };
  const camera = cameraAt(scene, 0, closer);
  // The first picture of new data leaves out some workers.
  await draw(camera);
  await draw(camera);
  const { data } = canvas.getContext('2d').getImageData(0, 0, VIEWPORT.width, VIEWPORT.height);
  const { pixels } = createRasteriser().draw(drawable, camera, VIEWPORT, { bruteForce: true });
  if (data.some((value, at) => value !== pixels[at]))
    throw new Error('Culling or bands changed the picture.');
  return { canvas, draw, dispose: painter.dispose };
}

/** The painter is told that the machine has so many cores. */
export async function timeCpu(cores: number, name: SceneName, count: number, closer = 1): Promise<Timing> {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: cores, configurable: true });
  const scene = generateScene(name, count);
  return timeOrbit(await cpuRenderer(scene, closer), scene, closer);
}

export function timeThreePoints(name: SceneName, count: number, closer = 1): Promise<Timing> {
  const scene = generateScene(name, count);
  return timeOrbit(threePoints(scene), scene, closer);
}
