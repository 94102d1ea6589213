import { setTimeout as sleep } from 'node:timers/promises';
import { joinRoom } from '../../../server/sdk.ts';
import { cameraAt, generateScene } from '../draw/scenes.ts';

export const RATE = 30;

/** A room with the camera and ball size of the draw suite's dense scene, and frames in which every ball moves. */
export async function joinWithMotion(link: string, count: number) {
  const scene = generateScene('dense', count);
  const sines = Float32Array.from({ length: 1024 }, (_, at) => Math.sin((2 * Math.PI * at) / 1024));
  function* frames(frameCount: number) {
    for (let frame = 0; frame < frameCount; frame++) {
      const phase = Math.round((1024 * frame) / frameCount);
      const [x, y, z] = [scene.x, scene.y, scene.z].map((values, axis) =>
        values.map((value, ball) => value + sines[(phase + ball * (101 + 206 * axis)) & 1023]),
      );
      yield { x, y, z, time: frame };
    }
  }
  const room = await joinRoom(link);
  const layer = room.layer('balls');
  await layer.style({ size: { by: 'fixed', radius: scene.radius } });
  await room.edit([{ type: 'settings', fields: { up: scene.up, camera: cameraAt(scene, 0) } }]);
  return { room, layer, frames };
}

/** Pushes 100,000 balls 30 times a second until stopped. Each frame's time is the moment of its push. */
export async function startStream(link: string) {
  const { room, layer, frames: generate } = await joinWithMotion(link, 100_000);
  const frames = [...generate(RATE)];
  layer.push(frames[0]);
  await layer.sent();
  let running = true;
  let pushed = 0;
  const pushing = (async () => {
    for (let due = performance.now(); running; pushed++) {
      layer.push({ ...frames[pushed % RATE], time: Date.now() });
      due = Math.max(due + 1000 / RATE, performance.now());
      await sleep(due - performance.now());
    }
  })();
  return async function stop(): Promise<void> {
    running = false;
    await pushing;
    await room.close();
    console.error(`The script pushed ${pushed} frames and dropped ${layer.dropped}.`);
  };
}
