import type { Matrix } from '../projection/matrix.ts';
import { layerMatrix, pixelsPerUnit, type View } from '../projection/view.ts';
import { sampleGrowth } from './balls/growth.ts';
import type { BallBatch, Cut, DrawLayer, DrawScene } from './drawable.ts';
import { GROWN_SHARE, grow, type Sizes } from './sizing.ts';

/** A ball's number in a picture is `(its run's number << RUN_BITS) + its place in the run`. */
export const RUN_BITS = 16;
export const RUN_LENGTH = 1 << RUN_BITS;

/** A batch, or a part of a long one, with what it takes to draw it in one view. */
export interface Run {
  layer: DrawLayer;
  batch: BallBatch;
  /** The run's first ball within the batch. */
  start: number;
  count: number;
  /** From the batch's positions to eye space. */
  matrix: Matrix;
  growth: number;
  /** The share of `grownRadius` that its balls grow to at most. */
  grownShare: number;
  /** Whether the second pass paints it. */
  sorted: boolean;
}

/** A ball in eye space. Loops reuse one, so that they allocate nothing. */
export class EyeBall {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  radius = 0.5;
}

export function splitIntoRuns(length: number): { start: number; count: number }[] {
  return Array.from({ length: Math.ceil(length / RUN_LENGTH) }, (_, part) => ({
    start: part << RUN_BITS,
    count: Math.min(RUN_LENGTH, length - part * RUN_LENGTH) | 0,
  }));
}

/** A radius of this many gaps closes a surface whose balls lie unevenly. */
const CLOSING_RADIUS = 1.2;

/**
 * A coarse chunk spans places that have finer ones and places that have none. Its balls grow just enough to close the
 * widest gaps on the picture, so that they do not stand out where the finer ones are.
 */
function grownShareOf({ gap, balls: [batch], radiusScale }: DrawLayer, growth: number, view: View): number {
  if (gap === undefined) return 1;
  const usual = growth > 1 && typeof batch.radii === 'number' ? batch.radii * radiusScale * view.zoom : 0;
  return Math.min(
    1,
    (growth * Math.max(CLOSING_RADIUS * gap, usual / Math.min(view.width, view.height))) / GROWN_SHARE,
  );
}

/** The scene's balls up to a level, in order of layer and batch. */
export function listRuns(scene: DrawScene, view: View, highestLevel = Infinity): Run[] {
  return scene.layers.flatMap((layer) => {
    const batches = layer.opacity > 0 ? layer.balls.filter(({ level }) => level <= highestLevel) : [];
    const matrix = layerMatrix(view, layer.transform, layer.origin);
    const growth = sampleGrowth(layer, batches);
    const grownShare = grownShareOf(layer, growth, view);
    const sorted = layer.sorted || layer.opacity < 1;
    return batches.flatMap((batch) =>
      splitIntoRuns(batch.colours.length).map(({ start, count }) => ({
        layer,
        batch,
        start,
        count,
        matrix,
        growth: layer.gap === undefined ? growth : growth * Math.sqrt(batch.stride ?? 1),
        grownShare,
        sorted,
      })),
    );
  });
}

/** Whether the triple that begins at `at` lies in a box. */
export function isWithin({ min, max, turn }: Cut, triples: Float32Array, at: number): boolean {
  const x = triples[at];
  const y = triples[at + 1];
  const z = triples[at + 2];
  if (!turn) return x >= min[0] && x <= max[0] && y >= min[1] && y <= max[1] && z >= min[2] && z <= max[2];
  for (let axis = 0; axis < 3; axis++) {
    const turned = turn[4 * axis] * x + turn[4 * axis + 1] * y + turn[4 * axis + 2] * z;
    if (turned < min[axis] || turned > max[axis]) return false;
  }
  return true;
}

/** Whether a ball, by its index in the run's batch, is neither hidden nor cut away. */
export function isShown({ batch, layer }: Run, index: number): boolean {
  return batch.colours[index] >>> 24 !== 0 && (!layer.cut || isWithin(layer.cut, batch.positions, 3 * index));
}

/** The radius of a ball, by its index in the run's batch, before it grows. */
export function ownRadius({ batch: { radii }, layer }: Run, index: number): number {
  return typeof radii === 'number' ? radii * layer.radiusScale : radii[index] * layer.radiusScale;
}

/** Puts a ball, by its index in the run's batch, into `ball`. */
export function placeBall(run: Run, index: number, view: View, sizes: Sizes, ball: EyeBall): void {
  const { matrix, growth, grownShare } = run;
  const { positions } = run.batch;
  const x = positions[3 * index];
  const y = positions[3 * index + 1];
  const z = positions[3 * index + 2];
  ball.x = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
  ball.y = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
  ball.z = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
  const radius = ownRadius(run, index);
  ball.radius =
    growth === 1
      ? radius
      : grow(radius, growth, (sizes.grownRadius * grownShare) / pixelsPerUnit(view, ball.z));
}
