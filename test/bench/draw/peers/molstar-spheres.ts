import { Canvas3D, Canvas3DContext } from 'molstar/lib/mol-canvas3d/canvas3d.js';
import { Spheres } from 'molstar/lib/mol-geo/geometry/spheres/spheres.js';
import { Shape } from 'molstar/lib/mol-model/shape.js';
import { Representation } from 'molstar/lib/mol-repr/representation.js';
import { AssetManager } from 'molstar/lib/mol-util/assets.js';
import { ParamDefinition } from 'molstar/lib/mol-util/param-definition.js';
import type { Contender } from '../contender.ts';
import { type BenchScene, interleave, poseOf, VIEWPORT } from '../scenes.ts';
import { finishDrawing } from './finish.ts';
import { createStage, MOLSTAR_WITHOUT_EFFECTS, toHex } from './stage.ts';

/** Mol*'s sphere impostors, with every effect turned off. */
export function molstarSpheres(scene: BenchScene): Contender {
  const stage = createStage();
  const canvas = stage.appendChild(Object.assign(document.createElement('canvas'), VIEWPORT));
  const context = Canvas3DContext.fromCanvas(
    canvas,
    new AssetManager(),
    { antialias: false },
    { transparency: 'blended' },
  );
  const viewer = Canvas3D.create(context);
  viewer.setProps(MOLSTAR_WITHOUT_EFFECTS);
  const geometry = Spheres.create(
    interleave(scene),
    scene.x.map((_, row) => row),
    scene.x.length,
  );
  const shape = Shape.create(
    'balls',
    {},
    geometry,
    (row) => toHex(scene.colours[row]),
    () => scene.radius,
    () => '',
  );
  const style = { ...ParamDefinition.getDefaultValues(Spheres.Params), solidInterior: false };
  viewer.add(Representation.fromRenderObject('balls', Shape.createRenderObject(shape, style)));
  viewer.commit(true);
  return {
    canvas,
    draw(camera) {
      const { eye, up } = poseOf(camera, scene.up);
      const radius = scene.distance;
      viewer.camera.setState(
        { position: eye, up, target: camera.position, fov: camera.fov, radius, radiusMax: radius },
        0,
      );
      viewer.tick(performance.now(), { isSynchronous: true });
      finishDrawing(context.webgl.gl);
    },
    dispose() {
      viewer.dispose();
      context.dispose();
      stage.remove();
    },
  };
}
