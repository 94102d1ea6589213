import { mat4, quat } from 'gl-matrix';
import type { ViewCamera } from '#shared/projection/camera';
import { finishDrawing } from '../draw/peers/finish.ts';
import { createStage, MOLSTAR_WITHOUT_EFFECTS } from '../draw/peers/stage.ts';
import { poseOf } from '../draw/scenes.ts';
import type { OpenViewer } from './viewers.ts';

const textOf = async (file: string): Promise<string> => (await fetch(file)).text();

function lookingFrom(camera: ViewCamera): mat4 {
  const { eye, up } = poseOf(camera, 'y');
  return mat4.lookAt(mat4.create(), eye, camera.position, up);
}

const open3Dmol: OpenViewer = async (file) => {
  const stage = createStage();
  const viewer = $3Dmol.createViewer(stage, { antialias: false, disableFog: true, backgroundColor: 'black' });
  const model = viewer.addModelsAsFrames(await textOf(file), 'pdb');
  const styles = [
    { cartoon: { colorscheme: 'chain', arrows: true } },
    { stick: { radius: 0.15 }, sphere: { scale: 0.24 } },
  ];
  for (let frame = model.getNumFrames() - 1; frame >= 0; frame--) {
    await model.setFrame(frame);
    for (const [hetflag, style] of styles.entries()) model.setStyle({ hetflag: hetflag === 1 }, style);
  }
  viewer.setCameraParameters({ fov: 40 });
  // Frames are drawn only when the benchmark asks.
  const show = viewer.show.bind(viewer);
  const undrawn = (work: () => void): void => {
    viewer.show = () => viewer;
    work();
    viewer.show = show;
  };
  undrawn(() => viewer.render());
  return {
    canvas: viewer.getCanvas(),
    async showFrame(frame) {
      await model.setFrame(frame);
      undrawn(() => viewer.render());
    },
    draw(camera) {
      viewer.setSlab(-0.9 * camera.focalLength, camera.focalLength);
      viewer.setView([
        0,
        0,
        0,
        viewer.CAMERA_Z - camera.focalLength,
        ...mat4.getRotation(quat.create(), lookingFrom(camera)),
      ]);
      finishDrawing(viewer.getRenderer().getContext());
    },
    dispose: () => stage.remove(),
  };
};

const openNgl: OpenViewer = async (file) => {
  const element = createStage();
  const settings = {
    backgroundColor: 'black',
    sampleLevel: -1,
    cameraFov: 40,
    fogNear: 99,
    clipDist: 1,
    hoverTimeout: -1,
  };
  const stage = new NGL.Stage(element, settings);
  const { viewer } = stage;
  viewer.requestRender = () => {};
  const component = await stage.loadFile(file, { ext: 'pdb', asTrajectory: true });
  component.addRepresentation('cartoon', { colorScheme: 'chainname' });
  component.addRepresentation('ball+stick', { sele: 'LIG' });
  const finished = (): Promise<void> => new Promise((resolve) => stage.tasks.onZeroOnce(resolve));
  await finished();
  return {
    canvas: viewer.renderer.domElement,
    showFrame(frame) {
      component.structure.updatePosition(component.structure.frames[frame], false);
      component.updateRepresentations({ position: true });
      return finished();
    },
    draw(camera) {
      // NGL's camera looks along +z, so the scene turns half round to face it.
      const turn = mat4.fromYRotation(mat4.create(), Math.PI);
      viewer.rotationGroup.setRotationFromMatrix(
        new NGL.Matrix4().fromArray(mat4.multiply(turn, turn, lookingFrom(camera))),
      );
      stage.viewerControls.distance(camera.focalLength);
      viewer.render();
      finishDrawing(viewer.renderer.getContext());
    },
    dispose() {
      stage.dispose();
      element.remove();
    },
  };
};

const openMolstar: OpenViewer = async (file) => {
  const stage = createStage();
  const { plugin } = await molstar.Viewer.create(stage, {
    layoutIsExpanded: false,
    layoutShowControls: false,
    disableAntialiasing: true,
    transparency: 'blended',
    extensions: [],
  });
  const { canvas3d: viewer, builders } = plugin;
  plugin.animationLoop.stop({ noDraw: true });
  viewer.setProps(MOLSTAR_WITHOUT_EFFECTS);
  const trajectory = await builders.structure.parseTrajectory(
    await builders.data.rawData({ data: await textOf(file) }),
    'pdb',
  );
  const model = await builders.structure.createModel(trajectory);
  const structure = await builders.structure.createStructure(model, { name: 'model', params: {} });
  for (const [part, type] of Object.entries({ polymer: 'cartoon', ligand: 'ball-and-stick' }))
    await builders.structure.representation.addRepresentation(
      await builders.structure.tryCreateComponentStatic(structure, part),
      { type },
    );
  viewer.commit(true);
  viewer.resume();
  return {
    canvas: viewer.webgl.gl.canvas,
    async showFrame(modelIndex) {
      await plugin.build().to(model).update({ modelIndex }).commit();
      viewer.commit(true);
    },
    draw(camera) {
      const { eye, up } = poseOf(camera, 'y');
      const radius = camera.focalLength;
      viewer.camera.setState(
        { position: eye, up, target: camera.position, fov: camera.fov, radius, radiusMax: radius },
        0,
      );
      viewer.requestDraw();
      viewer.tick(performance.now(), { isSynchronous: true });
      finishDrawing(viewer.webgl.gl);
    },
    dispose() {
      plugin.dispose();
      stage.remove();
    },
  };
};

/** Each is the script that its makers publish, which sets a global. */
export const PEERS = { '3Dmol.js': open3Dmol, NGL: openNgl, 'Mol*': openMolstar };
