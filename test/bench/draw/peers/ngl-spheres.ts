import { mat4 } from 'gl-matrix';
import { Matrix4, Shape, SphereBuffer, Stage } from 'ngl';
import type { Contender } from '../contender.ts';
import { type BenchScene, interleave, poseOf } from '../scenes.ts';
import { finishDrawing } from './finish.ts';
import { createStage } from './stage.ts';

/** NGL's sphere impostors, with no fog, smoothing or picking. */
export async function nglSpheres(scene: BenchScene): Promise<Contender> {
  const element = createStage();
  const stage = new Stage(element, {
    backgroundColor: 'black',
    sampleLevel: -1,
    cameraFov: 40,
    fogNear: 99,
    clipDist: 1,
    hoverTimeout: -1,
  });
  const bytes = new Uint8Array(scene.colours.buffer);
  const position = interleave(scene);
  const color = position.map((_, at) => bytes[4 * Math.floor(at / 3) + (at % 3)] / 255);
  const shape = new Shape('balls');
  shape.addBuffer(new SphereBuffer({ position, color, radius: scene.x.map(() => scene.radius) }));
  stage.addComponentFromObject(shape).addRepresentation('buffer');
  await new Promise((resolve) => stage.tasks.onZeroOnce(resolve));
  const { viewer } = stage;
  // Frames are drawn only when the benchmark asks.
  viewer.requestRender = () => {};
  return {
    canvas: viewer.renderer.domElement,
    draw(camera) {
      const { eye, up } = poseOf(camera, scene.up);
      // NGL's camera looks along +z, so the scene turns half round to face it.
      const turn = mat4.fromYRotation(mat4.create(), Math.PI);
      mat4.multiply(turn, turn, mat4.lookAt(mat4.create(), eye, camera.position, up));
      viewer.rotationGroup.setRotationFromMatrix(new Matrix4().fromArray(turn));
      stage.viewerControls.distance(camera.focalLength);
      viewer.render();
      finishDrawing(viewer.renderer.getContext());
    },
    dispose() {
      stage.dispose();
      element.remove();
    },
  };
}
