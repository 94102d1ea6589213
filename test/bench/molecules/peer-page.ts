import { PEERS } from './peers.ts';
import { cameraOf } from './viewers.ts';

export { timePlaying, timeTurning } from './viewers.ts';
export const viewers = PEERS;

/** The milliseconds from the start of the page's loading. */
export async function timeFirstPicture(
  open: (typeof PEERS)['NGL'],
  file: string,
  distance: number,
): Promise<number> {
  await (await open(file)).draw(cameraOf(distance));
  return performance.now();
}
