import { createViewer } from '3dmol';
import { mat4, quat } from 'gl-matrix';
import type { Contender } from '../contender.ts';
import { type BenchScene, poseOf } from '../scenes.ts';
import { finishDrawing } from './finish.ts';
import { createStage, toHex } from './stage.ts';

/** 3Dmol.js's sphere impostors, with no fog and no smoothing. */
export function threeDmolSpheres(scene: BenchScene): Contender {
  const stage = createStage();
  const viewer = createViewer(stage, { antialias: false, disableFog: true, backgroundColor: 'black' });
  const style = { sphere: { radius: scene.radius } };
  const atoms = Array.from(scene.colours, (colour, row) => ({
    x: scene.x[row],
    y: scene.y[row],
    z: scene.z[row],
    color: toHex(colour),
    style,
  }));
  viewer.addModel().addAtoms(atoms);
  viewer.setCameraParameters({ fov: 40 });
  viewer.setSlab(-0.99 * scene.distance, scene.distance);
  viewer.render();
  const gl = viewer.getRenderer().getContext();
  return {
    canvas: viewer.getCanvas(),
    draw(camera) {
      const { eye, up } = poseOf(camera, scene.up);
      const turn = mat4.getRotation(quat.create(), mat4.lookAt(mat4.create(), eye, camera.position, up));
      viewer.setView([0, 0, 0, viewer.CAMERA_Z - camera.focalLength, ...turn]);
      finishDrawing(gl);
    },
    dispose: () => stage.remove(),
  };
}
