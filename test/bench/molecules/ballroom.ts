import { createRasteriser } from '#shared/raster/rasteriser';
import type { RoomDocument } from '#shared/room/document';
import { createScene } from '#shared/scene/create-scene';
import { VIEWPORT } from '../draw/scenes.ts';
import type { OpenViewer } from './viewers.ts';

/** The page's scene and CPU renderer on one thread, in the default look, with occlusion and the depth cue. */
export const openBallroom: OpenViewer = async (file) => {
  const room: RoomDocument = await (await fetch(`${file}/document`)).json();
  const scene = createScene({
    readBlob: async (hash) => new Uint8Array(await (await fetch(`${file}/${hash}`)).arrayBuffer()),
  });
  const rasteriser = createRasteriser();
  const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), VIEWPORT));
  const context = canvas.getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('This browser has no 2D canvas.');
  const image = context.createImageData(VIEWPORT.width, VIEWPORT.height);
  async function showFrame(frame: number): Promise<void> {
    const settings = { ...room.settings, playback: { ...room.settings.playback, frame } };
    scene.update({ document: { ...room, settings }, theme: 'dark', now: 0 });
    await scene.settled();
    if (scene.shownFrame !== frame || !scene.drawable.layers[0].meshes?.length)
      throw new Error(`Frame ${frame} has no cartoon.`);
  }
  await showFrame(0);
  return {
    canvas,
    showFrame,
    draw(camera) {
      const { drawable } = scene;
      const onBlack = { ...drawable, look: { ...drawable.look, background: [0, 0, 0] as const } };
      rasteriser.draw(onBlack, camera, VIEWPORT, { into: image.data.buffer });
      context.putImageData(image, 0, 0);
    },
    dispose() {
      scene.dispose();
      canvas.remove();
    },
  };
};
