import { composeView } from '#shared/projection/view';
import type { Shot } from './change.ts';
import { thinScene } from './detail.ts';
import type { PickJob } from './painter.ts';

/** A pick among the levels on screen. Null if all that is within reach lies off the picture. */
export function planPick(shot: Shot, level: number, x: number, y: number, reach: number): PickJob | null {
  const { pixelRatio } = shot;
  const view = composeView(shot.camera, shot.viewport, shot.scene.up, pixelRatio);
  const steps = Math.floor(reach * pixelRatio);
  const [column, row] = [Math.floor(x * pixelRatio), Math.floor(y * pixelRatio)];
  const [left, top] = [Math.max(0, column - steps), Math.max(0, row - steps)];
  const width = Math.min(view.width, column + steps + 1) - left;
  const height = Math.min(view.height, row + steps + 1) - top;
  if (!(width > 0 && height > 0)) return null;
  const scene = thinScene(shot.scene, level);
  // Shading would widen the region by all that it looks at.
  const look = { ...scene.look, shading: 'plain' } as const;
  return { ...shot, scene: { ...scene, look }, x, y, reach, region: { left, top, width, height } };
}
