import { pixelsPerUnit, type View } from '../projection/view.ts';
import { closenessAt } from './depth-buffer.ts';
import type { EyeBall } from './runs.ts';
import type { Stage } from './stage.ts';

/** Bounds are widened by this factor, so that rounding never culls what would have shown. */
export const SAFETY = 1.001;

/** A box of eye space, as its centre and half sides. Loops reuse one. */
export class EyeBox {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  halfX = 0.5;
  halfY = 0.5;
  halfZ = 0.5;
}

export class Rectangle {
  left = 0.5;
  top = 0.5;
  right = 0.5;
  bottom = 0.5;
}

/** Finds the edges, in the picture, of the part of a box that lies beyond the near cut. False if none does. */
export function projectBox(box: EyeBox, view: View, edges: Rectangle): boolean {
  if (!(box.z + box.halfZ > view.nearest)) return false;
  const nearScale = pixelsPerUnit(view, Math.max(view.nearest, box.z - box.halfZ));
  const farScale = pixelsPerUnit(view, box.z + box.halfZ);
  edges.left = view.centreX + (box.x - box.halfX) * (box.x < box.halfX ? nearScale : farScale);
  edges.right = view.centreX + (box.x + box.halfX) * (box.x > -box.halfX ? nearScale : farScale);
  edges.top = view.centreY + (box.y - box.halfY) * (box.y < box.halfY ? nearScale : farScale);
  edges.bottom = view.centreY + (box.y + box.halfY) * (box.y > -box.halfY ? nearScale : farScale);
  return true;
}

/** Whether anything in a box could win a pixel, if it is drawn up to the least radius too wide. */
export function mayShowBox(box: EyeBox, { view, sizes, buffer }: Stage, edges: Rectangle): boolean {
  if (!projectBox(box, view, edges)) return false;
  const margin = sizes.leastRadius;
  const front = box.z - box.halfZ;
  const closeness = front > view.nearest ? closenessAt(view, front) : Infinity;
  return buffer.mayShow(
    edges.left - margin,
    edges.top - margin,
    edges.right + margin,
    edges.bottom + margin,
    closeness,
  );
}

const around = new EyeBox();
const aroundEdges = new Rectangle();

export function mayShowSphere(ball: EyeBall, stage: Stage): boolean {
  const { view, buffer } = stage;
  const radius = ball.radius * SAFETY;
  const front = ball.z - radius;
  if (front <= view.nearest) {
    around.x = ball.x;
    around.y = ball.y;
    around.z = ball.z;
    around.halfX = around.halfY = around.halfZ = radius;
    return mayShowBox(around, stage, aroundEdges);
  }
  const scale = pixelsPerUnit(view, ball.z);
  const reach = radius * pixelsPerUnit(view, front);
  // Off the axis a sphere is stretched by √(1 + slope²), which is never above 1 + slope² / 2.
  const stretch = view.orthographic ? 0 : (0.5 * reach) / (ball.z * ball.z);
  const reachX = reach + stretch * ball.x * ball.x;
  const reachY = reach + stretch * ball.y * ball.y;
  const x = view.centreX + ball.x * scale;
  const y = view.centreY + ball.y * scale;
  return buffer.mayShow(x - reachX, y - reachY, x + reachX, y + reachY, closenessAt(view, front));
}
