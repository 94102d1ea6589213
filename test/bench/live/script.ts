import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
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

/** Runs `push.ts` in a process of its own, as a user's script is, until it is stopped. */
export async function startStream(link: string) {
  const script = fork(join(import.meta.dirname, 'push.ts'), [link]);
  const exited = once(script, 'exit');
  await Promise.race([once(script, 'message'), exited]);
  if (!script.connected) throw new Error('The script did not start.');
  return async function stop(): Promise<void> {
    script.disconnect();
    await exited;
  };
}
