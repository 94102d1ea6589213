import { callsOver, moving } from '#shared/async/rpc';
import type { Steps } from '#shared/async/steps';
import { inTurns } from '#shared/async/time-slices';
import type { DrawScene } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';
import { nullIfAborted, type PickJob } from '../painter.ts';
import { dropOutside, type SceneArray, sceneArrays } from '../scene-arrays.ts';
import { withKeys } from './keyed-scene.ts';
import type { DrawJob, RasterCalls, TimedPicture } from './raster-worker.ts';
import RasterWorker from './raster-worker.ts?worker';

/**
 * The rasteriser in a worker. A page on plain http has no shared memory, so the worker gets a copy of each
 * array, once, and keeps it while it is in the scene.
 */
export interface RemoteRasteriser {
  /** Null if aborted. With a signal, neither thread is ever busy for long. */
  draw(job: DrawJob, signal?: AbortSignal): Promise<TimedPicture | null>;
  pick(job: PickJob): Promise<BallPick | null>;
  /** Whether it has all of a scene's arrays already. */
  holds(scene: DrawScene): boolean;
  keepOnly(scene: DrawScene): void;
  dispose(): void;
}

export function startRasteriser(): RemoteRasteriser {
  const worker = new RasterWorker();
  const remote = callsOver<RasterCalls>(worker);
  const keys = new Map<SceneArray, number>();
  const disposed = new AbortController();
  let lastKey = 0;
  /** What every request fails with once the worker is gone. */
  let ending: Error | undefined;

  function end(reason: Error): void {
    ending = reason;
    worker.terminate();
    keys.clear();
    remote.$rejectPendingCalls(({ reject }) => reject(reason));
  }

  worker.onerror = () => end(new Error('The renderer did not start. Reload the page.'));

  function ask<Result>(call: () => Promise<Result>): Promise<Result | null> {
    return (ending ? Promise.reject(ending) : call()).catch(nullIfAborted(disposed.signal));
  }

  function keyOf(array: SceneArray): number {
    const known = keys.get(array);
    if (known !== undefined) return known;
    keys.set(array, ++lastKey);
    // Posting a view would copy the whole buffer behind it.
    const copy = array.slice();
    remote.hold.asEvent(lastKey, moving(copy, [copy.buffer]));
    return lastKey;
  }

  function* sendArrays(scene: DrawScene): Steps {
    for (const array of sceneArrays(scene)) {
      keyOf(array);
      yield;
    }
  }

  return {
    async draw(job, signal) {
      if (signal) await inTurns(sendArrays(job.scene), signal).catch(nullIfAborted(signal));
      if (signal?.aborted) return null;
      const abort = (): unknown => remote.abort.asEvent();
      signal?.addEventListener('abort', abort);
      const sent = moving({ ...job, scene: withKeys(job.scene, keyOf) }, job.into ? [job.into] : []);
      return ask(() => remote.draw(sent, !!signal)).finally(() =>
        signal?.removeEventListener('abort', abort),
      );
    },
    pick: (job) => ask(() => remote.pick({ ...job, scene: withKeys(job.scene, keyOf) })),
    holds: (scene) => [...sceneArrays(scene)].every((array) => keys.has(array)),
    keepOnly(scene) {
      const dropped = dropOutside(keys, scene);
      if (dropped.length > 0) remote.forget.asEvent(dropped);
    },
    dispose() {
      disposed.abort();
      end(disposed.signal.reason);
    },
  };
}
