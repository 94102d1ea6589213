import type { Steps } from '../async/steps.ts';
import { drawEveryBall, type OpaquePass } from './balls/opaque-pass.ts';
import { thinCrowds } from './balls/thin-crowds.ts';
import type { Target } from './depth/visibility.ts';
import type { DrawScene } from './drawable.ts';
import type { Drawing } from './drawing.ts';
import { drawMeshes, listMeshRuns } from './meshes/mesh-pass.ts';
import { listRuns } from './runs.ts';
import { drawSticks, listStickRuns } from './sticks/sticks.ts';

export interface SolidOptions {
  /** Leaves out the batches of higher levels, and grows the rest to make up for them. */
  highestLevel?: number;
  /** Draws everything with no culling, which is slow and gives the same pixels unless a crowd is thinned. */
  bruteForce?: boolean;
}

/** Numbers all that a scene holds, and draws the depths and ids of what is opaque into a cleared buffer. */
export function* drawSolids(
  scene: DrawScene,
  target: Target,
  balls: OpaquePass,
  { highestLevel, bruteForce }: SolidOptions = {},
): Steps<Drawing> {
  const { view, sizes, buffer } = target;
  const listed = listRuns(scene, view, highestLevel);
  const runs = bruteForce ? listed : yield* thinCrowds(listed, view, sizes);
  const stickRuns = listStickRuns(scene, view);
  const meshRuns = listMeshRuns(scene, view, runs.length + stickRuns.length);
  const drawing = { view, sizes, buffer, runs, stickRuns, meshRuns };
  if (bruteForce) drawEveryBall(drawing);
  else yield* balls.draw(drawing, scene.bounds);
  yield* drawSticks(drawing);
  const opaque = meshRuns.filter(({ layer }) => layer.opacity >= 1);
  yield* drawMeshes(drawing, opaque, !bruteForce);
  buffer.measureSpans();
  return drawing;
}
