import { pixelsPerUnit, type View } from '../../projection/view.ts';
import type { Run } from '../runs.ts';
import { grow, type Sizes } from '../sizing.ts';
import { BOX_LENGTH, type Bounds } from './clusters.ts';
import { closenessAt, type DepthBuffer, firstAbove, type Patch } from './depth-buffer.ts';

/** Bounds are widened by this factor, so that rounding never culls what would have shown. */
export const SAFETY = 1.001;

/** In pixels: more than a disc's edge moves when its centre and radius are rounded. */
const DISC_ROUNDING = 0.05;

/** A picture that is being drawn. */
export interface Target {
  view: View;
  sizes: Sizes;
  buffer: DepthBuffer;
}

/** A box of eye space, as its centre and half sides. Loops reuse one. */
export class EyeBox {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  halfX = 0.5;
  halfY = 0.5;
  halfZ = 0.5;
  /** Of the largest ball in it. */
  radius = 0.5;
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

/** Sets a patch to the pixels of the buffer whose middles lie within the edges. */
export function clipPatch(patch: Patch, edges: Rectangle, buffer: DepthBuffer): void {
  const { left, top, right, bottom } = buffer;
  patch.left = firstAbove(edges.left - 0.5, left, right);
  patch.right = firstAbove(edges.right - 0.5, left, right);
  patch.top = firstAbove(edges.top - 0.5, top, bottom);
  patch.bottom = firstAbove(edges.bottom - 0.5, top, bottom);
}

const edges = new Rectangle();

/** Finds the patch of whatever lies in a box, even if it is drawn up to the least radius too wide. */
export function coverBox(box: EyeBox, { view, sizes, buffer }: Target, patch: Patch): void {
  if (!projectBox(box, view, edges)) {
    patch.right = patch.left;
    return;
  }
  const margin = sizes.leastRadius + DISC_ROUNDING;
  edges.left -= margin;
  edges.top -= margin;
  edges.right += margin;
  edges.bottom += margin;
  clipPatch(patch, edges, buffer);
  patch.closeness = box.z - box.halfZ > view.nearest ? closenessAt(view, box.z - box.halfZ) : Infinity;
}

/** Puts a run's block, group or cluster into `box`, radii included. `place` is that of its first ball in the run. */
export function placeBounds(
  run: Run,
  bounds: Bounds,
  place: number,
  view: View,
  sizes: Sizes,
  box: EyeBox,
): void {
  const { matrix, growth, grownShare } = run;
  const { boxes, radii } = bounds;
  const index = (run.start + place) >> bounds.sizeBits;
  const at = index * BOX_LENGTH;
  const x = (boxes[at] + boxes[at + 3]) * 0.5;
  const y = (boxes[at + 1] + boxes[at + 4]) * 0.5;
  const z = (boxes[at + 2] + boxes[at + 5]) * 0.5;
  const halfX = x - boxes[at];
  const halfY = y - boxes[at + 1];
  const halfZ = z - boxes[at + 2];
  box.x = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
  box.y = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
  box.z = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
  const deep = Math.abs(matrix[2] * halfX) + Math.abs(matrix[6] * halfY) + Math.abs(matrix[10] * halfZ);
  let radius =
    typeof radii === 'number' ? radii * run.layer.radiusScale : radii[index] * run.layer.radiusScale;
  if (growth !== 1)
    radius = grow(radius, growth, (sizes.grownRadius * grownShare) / pixelsPerUnit(view, box.z + deep));
  radius *= SAFETY;
  box.radius = radius;
  box.halfX =
    Math.abs(matrix[0] * halfX) + Math.abs(matrix[4] * halfY) + Math.abs(matrix[8] * halfZ) + radius;
  box.halfY =
    Math.abs(matrix[1] * halfX) + Math.abs(matrix[5] * halfY) + Math.abs(matrix[9] * halfZ) + radius;
  box.halfZ = deep + radius;
}
