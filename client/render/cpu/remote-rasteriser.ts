import type { Steps } from '#shared/async/steps';
import type { DrawScene } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';
import type { Picture } from '#shared/raster/rasteriser';
import type { PickJob } from '../painter.ts';
import { dropOutside, type SceneArray, sceneArrays } from '../scene-arrays.ts';
import { runInSlices } from '../slices.ts';
import type { ArrayKey, DrawJob, KeyedScene, Reply, Request } from './messages.ts';

/**
 * The rasteriser in a worker. A page on plain http has no shared memory, so the worker gets a copy of each
 * array, once, and keeps it while it is in the scene.
 */
export interface RemoteRasteriser {
  /** Null if aborted. With a signal, neither thread is ever busy for long. */
  draw(job: DrawJob, signal?: AbortSignal): Promise<Picture | null>;
  pick(job: PickJob): Promise<BallPick | null>;
  keepOnly(scene: DrawScene): void;
  dispose(): void;
}

export function startRasteriser(): RemoteRasteriser {
  const worker = new Worker(new URL('./raster-worker.ts', import.meta.url), { type: 'module' });
  const keys = new Map<SceneArray, number>();
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastNumber = 0;
  /** What every request is answered with once the worker is gone. */
  let ending: { result: null } | { error: Error } | undefined;

  function end(answer: NonNullable<typeof ending>): void {
    ending = answer;
    worker.terminate();
    keys.clear();
    for (const [id, settle] of waiting) settle({ id, ...answer });
  }

  worker.onmessage = ({ data }: MessageEvent<Reply>) => waiting.get(data.id)?.(data);
  worker.onerror = () => end({ error: new Error('The renderer did not start. Reload the page.') });

  function send(request: Request, transfer: Transferable[] = []): void {
    worker.postMessage(request, transfer);
  }

  function ask<Result>(request: Request & { id: number }, transfer?: Transferable[]): Promise<Result | null> {
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply): void => {
        waiting.delete(reply.id);
        if ('error' in reply) reject(reply.error);
        else resolve(reply.result as Result | null);
      };
      if (ending) return settle({ id: request.id, ...ending });
      waiting.set(request.id, settle);
      send(request, transfer);
    });
  }

  function keyOf(array: SceneArray): ArrayKey {
    const known = keys.get(array);
    if (known !== undefined) return { key: known };
    const key = ++lastNumber;
    keys.set(array, key);
    // Posting a view would copy the whole buffer behind it.
    const copy = array.slice();
    send({ type: 'hold', key, array: copy }, [copy.buffer]);
    return { key };
  }

  function keyed(scene: DrawScene): KeyedScene {
    const layers = scene.layers.map((layer) => ({
      ...layer,
      balls: layer.balls.map(({ first, level, positions, radii, colours }) => ({
        first,
        level,
        positions: keyOf(positions),
        radii: typeof radii === 'number' ? radii : keyOf(radii),
        colours: keyOf(colours),
      })),
      sticks: layer.sticks.map(({ ends, colours, radius }) => ({
        ends: keyOf(ends),
        colours: keyOf(colours),
        radius,
      })),
    }));
    return { ...scene, layers };
  }

  function* sendArrays(scene: DrawScene): Steps {
    for (const array of sceneArrays(scene)) {
      keyOf(array);
      yield;
    }
  }

  return {
    async draw(job, signal) {
      if (signal) await runInSlices(sendArrays(job.scene), signal);
      if (signal?.aborted) return null;
      const id = ++lastNumber;
      const abort = (): void => send({ type: 'abort', id });
      signal?.addEventListener('abort', abort);
      const sent = { ...job, scene: keyed(job.scene) };
      return ask<Picture>(
        { type: 'draw', id, job: sent, mayAbort: !!signal },
        job.into && [job.into],
      ).finally(() => signal?.removeEventListener('abort', abort));
    },
    pick(job) {
      return ask({ type: 'pick', id: ++lastNumber, job: { ...job, scene: keyed(job.scene) } });
    },
    keepOnly(scene) {
      const dropped = dropOutside(keys, scene);
      if (dropped.length > 0) send({ type: 'forget', keys: dropped });
    },
    dispose() {
      end({ result: null });
    },
  };
}
