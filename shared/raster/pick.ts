import type { Vector } from '../projection/camera.ts';
import { dot, subtract, ZERO } from '../projection/vector.ts';
import { pixelsPerUnit, unprojectPoint, type View } from '../projection/view.ts';
import type { BallHit } from './drawable.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH, type Run } from './runs.ts';
import type { Sizes } from './sizing.ts';

export interface BallPick extends BallHit {
  /** The spot on the ball's surface, in the world. */
  place: Vector;
}

/** A finished picture, as either renderer has it. */
export interface Pickable {
  view: View;
  sizes: Sizes;
  runs: readonly Run[];
  /** The number of the ball at any pixel. One that belongs to no run, such as -1, means that none shows. */
  numberAt(column: number, row: number): number;
}

/** The ball that shows at a point, or else the nearest within `reach`, all in pixels of the view. */
export function pickBall(picture: Pickable, x: number, y: number, reach: number): BallPick | null {
  const { view, sizes, runs, numberAt } = picture;
  const steps = Math.floor(reach);
  let nearest: { column: number; row: number; distance: number } | undefined;
  for (let down = -steps; down <= steps; down++) {
    for (let across = -steps; across <= steps; across++) {
      const [column, row] = [Math.floor(x) + across, Math.floor(y) + down];
      if (!runs[numberAt(column, row) >> RUN_BITS]) continue;
      const distance = Math.hypot(across, down);
      if (distance <= reach && distance < (nearest?.distance ?? Infinity))
        nearest = { column, row, distance };
    }
  }
  if (!nearest) return null;
  const number = numberAt(nearest.column, nearest.row);
  const run = runs[number >> RUN_BITS];
  const index = run.start + (number & (RUN_LENGTH - 1));
  const ball = new EyeBall();
  placeBall(run, index, view, sizes, ball);
  const place = surfaceAt(ball, view, nearest.column + 0.5, nearest.row + 0.5);
  return { layer: run.layer.id, index: run.batch.first + index, place };
}

/** Where a ray enters a ball, or comes closest to one that is drawn larger than it is. */
function surfaceAt(ball: EyeBall, view: View, x: number, y: number): Vector {
  const scale = pixelsPerUnit(view, 1);
  const [sideX, sideY] = [(x - view.centreX) / scale, (y - view.centreY) / scale];
  const ray: Vector = view.orthographic ? [0, 0, 1] : [sideX, sideY, 1];
  const toCentre = subtract([ball.x, ball.y, ball.z], view.orthographic ? [sideX, sideY, 0] : ZERO);
  const closest = dot(ray, toCentre) / dot(ray, ray);
  const inside = closest ** 2 - (dot(toCentre, toCentre) - ball.radius ** 2) / dot(ray, ray);
  const z = Math.max(view.nearest, closest - Math.sqrt(Math.max(0, inside)));
  return unprojectPoint(view, x, y, z - view.focalLength);
}
