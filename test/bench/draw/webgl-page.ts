import { createWebglPainter } from '../../../client/render/webgl/webgl-painter.ts';
import { openContext } from '../../../client/render/webgl-context.ts';
import { type Contender, type Timing, timeOrbit } from './contender.ts';
import { threeDmolSpheres } from './peers/3dmol-spheres.ts';
import { finishDrawing } from './peers/finish.ts';
import { molstarSpheres } from './peers/molstar-spheres.ts';
import { nglSpheres } from './peers/ngl-spheres.ts';
import {
  BACKGROUND,
  type BenchScene,
  generateScene,
  type SceneName,
  toDrawScene,
  VIEWPORT,
} from './scenes.ts';

const NO_EFFECTS = { background: BACKGROUND, shading: 'plain', depthCue: 0 } as const;

/** Every ball at full size in every frame: the painter without the pacer that adapts the detail. */
function webglRenderer(scene: BenchScene): Contender {
  const drawable = { ...toDrawScene(scene), look: NO_EFFECTS };
  const canvas = document.createElement('canvas');
  const gl = openContext(canvas, true);
  if (!gl) throw new Error('This browser has no WebGL2.');
  const painter = createWebglPainter(gl);
  return {
    canvas,
    draw: (camera) =>
      painter.paint({
        scene: drawable,
        camera,
        viewport: VIEWPORT,
        pixelRatio: 1,
        smooth: false,
        onShown: () => finishDrawing(gl),
      }),
    dispose: painter.dispose,
  };
}

const CONTENDERS = {
  Ballroom: webglRenderer,
  '3Dmol.js': threeDmolSpheres,
  NGL: nglSpheres,
  'Mol*': molstarSpheres,
};

export async function timeSpheres(
  who: keyof typeof CONTENDERS,
  name: SceneName,
  count: number,
): Promise<Timing> {
  const scene = generateScene(name, count);
  return timeOrbit(await CONTENDERS[who](scene), scene);
}
