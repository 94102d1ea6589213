import { effect } from '@preact/signals';
import type { Vector } from '#shared/projection/camera';
import { unprojectPoint } from '#shared/projection/view';
import type { BallDetails } from '#shared/scene/scene';
import type { Gesture, Workspace } from '../../state/workspace.ts';
import { pictureOf } from './picture.ts';

/** What lies under a press: a ball, or a place in the plane of the pivot. */
export interface Target {
  place: Vector;
  details: BallDetails | null;
  /** Set for a ball whose id is on a server that is out of reach. */
  unread?: boolean;
}

/** Milliseconds in which the browser's cache gives what it has. */
const CACHE_PATIENCE = 500;
/** Balls times columns, up to which a layer's details are fetched before anyone asks. About a megabyte. */
const MOST_PREFETCHED = 500_000;
/** A picture that has stood for this many milliseconds is no frame of a film. */
const RESTED = 300;

/** How many pixels a press may miss a ball by. */
export function reachOf({ touch }: Pick<Gesture, 'touch'>): number {
  return touch ? 20 : 6;
}

/** A tap acts now or not at all, so it does not wait for the server's return. */
function unlessAway<Result>({ away }: Workspace, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const stop = effect(() => {
      const timer = away.value ? setTimeout(() => resolve(undefined), CACHE_PATIENCE) : undefined;
      return () => clearTimeout(timer);
    });
    work.then(resolve, reject).finally(stop);
  });
}

export async function targetAt(workspace: Workspace, x: number, y: number, reach: number): Promise<Target> {
  const hit = await workspace.renderer.pick(x, y, reach);
  if (!hit) return { place: unprojectPoint(pictureOf(workspace).view.value, x, y, 0), details: null };
  const details = await unlessAway(workspace, workspace.scene.describe(hit));
  return { place: hit.place, details: details ?? null, unread: !details };
}

/** Fetches the ids and fields of small layers, so that the tools work on them offline. Returns the way to stop. */
export function prefetchDetails({ scene, sceneVersion, feed }: Workspace): () => void {
  const fetched = new WeakSet<object>();
  function fetchAll(): void {
    for (const { id, frame, fields } of scene.layers) {
      if (fetched.has(frame) || feed.datasets.has(id) || frame.count * fields.length > MOST_PREFETCHED)
        continue;
      fetched.add(frame);
      void Promise.allSettled(frame.chunks.map(({ first }) => scene.describe({ layer: id, index: first })));
    }
  }
  return effect(() => {
    void sceneVersion.value;
    const timer = setTimeout(fetchAll, RESTED);
    return () => clearTimeout(timer);
  });
}
