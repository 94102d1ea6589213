import { signal } from '@preact/signals';
import type { Vector } from '#shared/projection/camera';
import { projectPoint, unprojectPoint } from '#shared/projection/view';
import type { Gesture } from '../../state/workspace.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { pictureOf } from '../common/picture.ts';
import { reachOf } from '../common/targets.ts';
import { newestOnly } from '../common/tasks.ts';

/** A lifted finger leaves its spot for long enough that the others find it. */
const LINGER_MILLISECONDS = 2500;

type Aim = Pick<Gesture, 'x' | 'y' | 'touch'>;

export const laserOf = perWorkspace((workspace) => {
  const spot = signal<Vector | null>(null);
  let lit = false;
  let linger = 0;

  function shine(place: Vector | null): void {
    spot.value = place;
    workspace.client.setPresence({ pointer: place });
  }

  const land = newestOnly(async (aim: Aim) => {
    const hit = await workspace.renderer.pick(aim.x, aim.y, reachOf(aim));
    if (!lit) return;
    const view = pictureOf(workspace).view.value;
    // Across a gap the spot keeps its depth, or it would leap about for those who look from the side.
    const last = spot.value && projectPoint(view, spot.value);
    shine(hit?.place ?? unprojectPoint(view, aim.x, aim.y, last?.visible ? last.depth : 0));
  });

  function switchOff(): void {
    clearTimeout(linger);
    lit = false;
    if (spot.peek()) shine(null);
  }

  return {
    spot,
    aim(aim: Aim): void {
      clearTimeout(linger);
      lit = true;
      land(aim);
    },
    release(): void {
      clearTimeout(linger);
      linger = window.setTimeout(switchOff, LINGER_MILLISECONDS);
    },
    switchOff,
  };
});
