import type { DrawScene } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';
import { createRasteriser, type Picture, type Rasteriser } from '#shared/raster/rasteriser';
import type { PickJob } from '../painter.ts';
import type { SceneArray } from '../scene-arrays.ts';
import { runInSlices } from '../slices.ts';
import type { ArrayKey, DrawJob, KeyedScene, Reply, Request, Sent } from './messages.ts';

const arrays = new Map<number, SceneArray>();
const aborters = new Map<number, AbortController>();
const pictures = createRasteriser();
/** A rasteriser of their own lets picks run between the steps of a long picture. */
let picks: Rasteriser | undefined;

function restore(scene: KeyedScene): DrawScene {
  const floats = ({ key }: ArrayKey): Float32Array => arrays.get(key) as Float32Array;
  const colours = ({ key }: ArrayKey): Uint32Array => arrays.get(key) as Uint32Array;
  const layers = scene.layers.map((layer) => ({
    ...layer,
    balls: layer.balls.map((batch) => ({
      ...batch,
      positions: floats(batch.positions),
      radii: typeof batch.radii === 'number' ? batch.radii : floats(batch.radii),
      colours: colours(batch.colours),
    })),
    sticks: layer.sticks.map((batch) => ({
      ...batch,
      ends: floats(batch.ends),
      colours: colours(batch.colours),
    })),
  }));
  return { ...scene, layers };
}

async function draw(id: number, job: Sent<DrawJob>, mayAbort: boolean): Promise<Picture | null> {
  const request = [restore(job.scene), job.camera, job.viewport, job] as const;
  if (!mayAbort) return pictures.draw(...request);
  const aborter = new AbortController();
  aborters.set(id, aborter);
  return runInSlices(pictures.drawInSteps(...request), aborter.signal).finally(() => aborters.delete(id));
}

async function pick(job: Sent<PickJob>): Promise<BallPick | null> {
  picks ??= createRasteriser();
  picks.draw(restore(job.scene), job.camera, job.viewport, job);
  return picks.pick(job.x, job.y, job.reach);
}

function forget(keys: readonly number[]): void {
  for (const key of keys) arrays.delete(key);
  // It holds on to the scene of the last pick.
  picks = undefined;
}

function answer(id: number, work: Promise<Picture | BallPick | null>): void {
  work.then(
    (result) => {
      const transfer = result && 'pixels' in result ? [result.pixels.buffer] : [];
      postMessage({ id, result } satisfies Reply, { transfer });
    },
    (error) => postMessage({ id, error } satisfies Reply),
  );
}

addEventListener('message', ({ data: request }: MessageEvent<Request>) => {
  if (request.type === 'hold') arrays.set(request.key, request.array);
  else if (request.type === 'forget') forget(request.keys);
  else if (request.type === 'abort') aborters.get(request.id)?.abort();
  else if (request.type === 'draw') answer(request.id, draw(request.id, request.job, request.mayAbort));
  else answer(request.id, pick(request.job));
});
