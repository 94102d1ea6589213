import type { DrawingArrays } from '../loading/frame-view.ts';
import type { FramePlan } from '../loading/plan.ts';
import { boxAround, boxCorners, joinBoxes } from '../projection/box.ts';
import type { Box } from '../projection/camera.ts';
import { applyOperator } from '../projection/transform.ts';
import type { DrawLayer, StickBatch } from '../raster/drawable.ts';
import { drawsBonds } from '../shapes/shapes.ts';
import { cutOfCopy, stickRadius } from './compose-parts.ts';

type Seams = (Omit<StickBatch, 'radius'> | undefined)[];

/** For each drawing that has bonds and holds a whole cell, those that lead from one repeat to the next. */
export function seamArrays({ drawings, copies, frame }: FramePlan, arrays: readonly DrawingArrays[]): Seams {
  return drawings.map((drawing, place) => {
    const { balls } = arrays[place];
    const isWhole = drawing.copies === copies?.groups[0].copies && balls.length === frame.chunks.length;
    return isWhole && drawsBonds(drawing.lead.shape) ? copies?.seams?.(balls) : undefined;
  });
}

/** Every copy shares its drawing's arrays, so renderers hold them once. */
export function drawCopies(plan: FramePlan, drawn: DrawLayer[], seams: Seams): DrawLayer[] {
  if (!plan.copies) return drawn;
  return drawn.flatMap((layer, place) => {
    const { id, owner = id, transform, radiusScale, cut } = layer;
    const { lead, copies = [] } = plan.drawings[place];
    const layers = copies.map(({ name, operator }) =>
      name
        ? {
            ...layer,
            id: `${id}@${name}`,
            owner,
            copy: name,
            transform: { ...transform, operator },
            cut: cut && cutOfCopy(cut, operator, plan.origin),
          }
        : layer,
    );
    if (!seams[place]) return layers;
    const sticks = [{ ...seams[place], radius: stickRadius(lead, plan, radiusScale) }];
    return [...layers, { ...layer, id: `${id}/seams`, owner, balls: [], total: 0, sticks }];
  });
}

/** Holds a frame's balls in every copy, less stray outliers. */
export function coreOf({ arranged: { core }, copies }: FramePlan): Box {
  if (!copies) return core;
  const all = copies.groups.flatMap((group) => group.copies);
  return joinBoxes(
    all.map(({ operator }) => boxAround(boxCorners(core).map((corner) => applyOperator(operator, corner)))),
  );
}
