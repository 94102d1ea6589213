import type { ViewCamera } from '#shared/projection/camera';
import { type Contender, type Timing, timeOrbit } from '../draw/contender.ts';
import { type BenchScene, cameraAt } from '../draw/scenes.ts';

/** A viewer that has opened a structure, and shows its first frame. */
export interface Viewer extends Contender {
  /** Returns, or resolves, when a frame's cartoon is ready to draw. */
  showFrame(frame: number): void | Promise<void>;
}

export type OpenViewer = (file: string) => Promise<Viewer>;

const sceneAt = (distance: number): BenchScene => ({ distance, pitch: 0.3 }) as BenchScene;

export function cameraOf(distance: number, frame = 0): ViewCamera {
  return cameraAt(sceneAt(distance), frame);
}

export async function timeTurning(open: OpenViewer, file: string, distance: number): Promise<Timing> {
  return timeOrbit(await open(file), sceneAt(distance));
}

/**
 * The mean of a frame, from the first to the last, so that work done ahead counts. A first viewer warms the code up,
 * and the one that is timed has seen no frame before.
 */
export async function timePlaying(
  open: OpenViewer,
  file: string,
  distance: number,
  frames: number,
): Promise<Timing> {
  let milliseconds = 0;
  let viewer: Viewer | undefined;
  for (let pass = 0; pass < 2; pass++) {
    viewer?.dispose();
    viewer = await open(file);
    const start = performance.now();
    for (let frame = 1; frame < frames; frame++) {
      await viewer.showFrame(frame);
      await viewer.draw(cameraOf(distance));
    }
    milliseconds = (performance.now() - start) / (frames - 1);
  }
  return { ...(await timeOrbit(viewer as Viewer, sceneAt(distance))), milliseconds };
}
