import { callsOver, moving, type Port } from '#shared/async/rpc';
import { inTurns } from '#shared/async/time-slices';
import type { Region } from '#shared/raster/depth/depth-buffer';
import type { BallPick } from '#shared/raster/pick';
import { createRasteriser, type Picture, type Rasteriser } from '#shared/raster/rasteriser';
import type { Shot } from '../change.ts';
import { nullIfAborted, type PickJob } from '../painter.ts';
import type { SceneArray } from '../scene-arrays.ts';
import { type KeyedScene, withArrays } from './keyed-scene.ts';

export interface DrawJob extends Shot {
  smooth: boolean;
  region: Region;
  /** The pixels of an earlier picture, to be used again. */
  into?: ArrayBuffer;
}

export interface TimedPicture extends Picture {
  /** Of the drawing alone. */
  milliseconds: number;
}

type Sent<Job> = Omit<Job, 'scene'> & { scene: KeyedScene };

const arrays = new Map<number, SceneArray>();
const pictures = createRasteriser();
let drawing: AbortController | undefined;
/** A rasteriser of their own lets picks run between the steps of a long picture. */
let picks: Rasteriser | undefined;

const calls = {
  hold(key: number, array: SceneArray): void {
    arrays.set(key, array);
  },
  forget(keys: readonly number[]): void {
    for (const key of keys) arrays.delete(key);
    // It holds on to the scene of the last pick.
    picks = undefined;
  },
  /** One at a time. Null if aborted. */
  async draw(job: Sent<DrawJob>, mayAbort: boolean): Promise<TimedPicture | null> {
    const start = performance.now();
    const request = [withArrays(job.scene, arrays), job.camera, job.viewport, job] as const;
    drawing = new AbortController();
    const { signal } = drawing;
    const picture = mayAbort
      ? await inTurns(pictures.drawInSteps(...request), signal).catch(nullIfAborted(signal))
      : pictures.draw(...request);
    return (
      picture && moving({ ...picture, milliseconds: performance.now() - start }, [picture.pixels.buffer])
    );
  },
  abort(): void {
    drawing?.abort();
  },
  pick(job: Sent<PickJob>): BallPick | null {
    picks ??= createRasteriser();
    picks.draw(withArrays(job.scene, arrays), job.camera, job.viewport, job);
    return picks.pick(job.x, job.y, job.reach);
  },
};

export type RasterCalls = typeof calls;

callsOver(globalThis as Port, calls);
