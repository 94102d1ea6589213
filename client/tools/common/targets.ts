import type { Vector } from '#shared/projection/camera';
import { unprojectPoint } from '#shared/projection/view';
import type { BallDetails } from '#shared/scene/scene';
import type { Gesture, Workspace } from '../../state/workspace.ts';
import { pictureOf } from './picture.ts';

/** What lies under a press: a ball, or a place in the plane of the pivot. */
export interface Target {
  place: Vector;
  details: BallDetails | null;
}

/** How many pixels a press may miss a ball by. */
export function reachOf({ touch }: Pick<Gesture, 'touch'>): number {
  return touch ? 20 : 6;
}

export async function targetAt(workspace: Workspace, x: number, y: number, reach: number): Promise<Target> {
  const hit = await workspace.renderer.pick(x, y, reach);
  if (hit) return { place: hit.place, details: await workspace.scene.describe(hit) };
  return { place: unprojectPoint(pictureOf(workspace).view.value, x, y, 0), details: null };
}
