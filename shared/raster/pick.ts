import type { Vector } from '../projection/camera.ts';
import { dot, subtract, ZERO } from '../projection/vector.ts';
import { pixelsPerUnit, unprojectPoint, type View } from '../projection/view.ts';
import { zAt } from './depth/depth-buffer.ts';
import type { BallHit, DrawLayer } from './drawable.ts';
import { type MeshRun, meshRunOf } from './drawing.ts';
import { Triangle } from './meshes/triangle.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH, type Run } from './runs.ts';
import type { Sizes } from './sizing.ts';
import { pickByStick } from './sticks/pick-stick.ts';

export interface BallPick extends BallHit {
  /** The spot on the ball's surface, in the world. */
  place: Vector;
}

/** A finished picture, as either renderer has it. */
export interface Pickable {
  view: View;
  sizes: Sizes;
  runs: readonly Run[];
  meshRuns: readonly MeshRun[];
  /** The number of the ball or triangle at any pixel. One that belongs to no run, such as -1, means that none shows. */
  numberAt(column: number, row: number): number;
}

/** The ball that shows at a point, that of the stick or triangle there, or else the nearest within `reach`, all in pixels of the view. */
export function pickBall(picture: Pickable, x: number, y: number, reach: number): BallPick | null {
  const { view, sizes, runs, meshRuns, numberAt } = picture;
  const steps = Math.floor(reach);
  let nearest: { column: number; row: number; distance: number } | undefined;
  for (let down = -steps; down <= steps; down++) {
    for (let across = -steps; across <= steps; across++) {
      const [column, row] = [Math.floor(x) + across, Math.floor(y) + down];
      const number = numberAt(column, row);
      if (!runs[number >> RUN_BITS] && !meshRunOf(meshRuns, number)) continue;
      const distance = Math.hypot(across, down);
      if (distance <= reach && distance < (nearest?.distance ?? Infinity))
        nearest = { column, row, distance };
    }
  }
  const onStick = nearest?.distance === 0 ? undefined : pickByStick(runs, view, x, y, nearest ? 0 : reach);
  const number = nearest ? numberAt(nearest.column, nearest.row) : -1;
  const onMesh = meshRunOf(meshRuns, number);
  if (nearest && onMesh && !onStick) return pickTriangle(onMesh, number, view, nearest.column, nearest.row);
  const onBall = runs[number >> RUN_BITS];
  const { run, index } = onStick ?? { run: onBall, index: onBall?.start + (number & (RUN_LENGTH - 1)) };
  if (!run) return null;
  const [column, row] = nearest && !onStick ? [nearest.column + 0.5, nearest.row + 0.5] : [x, y];
  const ball = new EyeBall();
  placeBall(run, index, view, sizes, ball);
  const place = surfaceAt(ball, view, column, row);
  return { ...hitIn(run.layer, run.batch.first + index), place };
}

function hitIn({ id, owner = id, copy }: DrawLayer, index: number): BallHit {
  return { layer: owner, index, ...(copy && { copy }) };
}

function pickTriangle(run: MeshRun, number: number, view: View, column: number, row: number): BallPick {
  const triangle = new Triangle();
  triangle.trace(run, run.start + (number & (RUN_LENGTH - 1)), view);
  const depth = zAt(view, triangle.closenessAt(column, row)) - view.focalLength;
  const place = unprojectPoint(view, column + 0.5, row + 0.5, depth);
  return { ...hitIn(run.layer, run.batch.balls[triangle.corners[0]]), place };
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
