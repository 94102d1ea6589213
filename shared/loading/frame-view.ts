import { ignorable } from '../async/deferred.ts';
import { inOrder } from '../async/time-slices.ts';
import type { BallBatch } from '../raster/drawable.ts';
import { SHAPES } from '../shapes/shapes.ts';
import { endsLevel } from './budget.ts';
import type { Choice } from './choose-chunks.ts';
import { type ChunkBuffers, createChunkBuilder } from './chunk-buffers.ts';
import { drawingKey } from './drawings.ts';
import { buildLabels } from './labels/labels.ts';
import type { BallLabel } from './labels/part-labels.ts';
import type { FramePlan } from './plan.ts';
import type { StickSet, UnsizedMesh, UnsizedSticks } from './sticks.ts';

/** A frame, or some of its chunks, ready to draw. */
export interface FrameView {
  plan: FramePlan;
  choice: Choice;
  /** Those of the choice that have arrived, in the frame's order. */
  chunks: ChunkBuffers[];
  /** For each of the plan's drawings that has sticks. */
  sticks: (StickSet | undefined)[];
  labels: BallLabel[];
  /** False while more of it is to come. */
  finished: boolean;
}

/** The balls, sticks and meshes of one of a plan's drawings. */
export interface DrawingArrays {
  balls: BallBatch[];
  sticks: UnsizedSticks[];
  meshes: UnsizedMesh[];
}

export function stillArrays({ plan, chunks, sticks }: FrameView): DrawingArrays[] {
  return plan.drawings.map((_, drawing) => ({
    balls: chunks.map(({ batches }) => batches[drawing]),
    sticks: sticks[drawing]?.batches ?? [],
    meshes: sticks[drawing]?.meshes ?? [],
  }));
}

function inFrameOrder(chunks: readonly ChunkBuffers[]): ChunkBuffers[] {
  return chunks.toSorted((a, b) => a.index - b.index);
}

export function ballsOf(chunks: readonly ChunkBuffers[]): number {
  return chunks.reduce((sum, { positions }) => sum + positions.values.length / 3, 0);
}

/** The widest gaps that the missing chunks leave, where they were chosen for a camera. */
export function gapIn({ choice, chunks }: FrameView): number | undefined {
  const present = new Set(chunks.map(({ index }) => index));
  return choice.gaps?.at(choice.chunks.findIndex((chunk) => !present.has(chunk)));
}

/** A view and the balls so far after each chunk, and finally the finished one. Stopping the iteration stops the loading. */
export async function* buildView(
  plan: FramePlan,
  choice: Choice,
  earlier: readonly FrameView[],
): AsyncGenerator<{ view: FrameView; arrived: number }> {
  const buildChunk = createChunkBuilder(
    plan,
    earlier.flatMap(({ chunks }) => chunks),
  );
  const earlierSticks = earlier.flatMap(({ sticks }) => sticks);
  const chunkCount = choice.chunks.length;
  // Sticks join balls from all over the frame, so a sample has none. Their code is fetched along with the balls.
  const hasSticks =
    chunkCount === plan.frame.chunks.length && plan.drawings.some(({ lead }) => SHAPES[lead.shape].link);
  const stickCode = hasSticks ? ignorable(import('./build-sticks.ts')) : undefined;
  const chunks: ChunkBuffers[] = [];
  // With nothing on show, the first chunk has the connection to itself.
  const alone = earlier.length === 0 ? Math.min(1, chunkCount) : 0;
  let view: FrameView | undefined;
  for (const [first, end] of [
    [0, alone],
    [alone, chunkCount],
  ]) {
    for await (const chunk of inOrder(end - first, (place) => buildChunk(choice.chunks[first + place]))) {
      // The balls of a large frame need not wait for its sticks.
      if (chunks.push(chunk) === chunkCount && !(hasSticks && chunkCount > 1)) break;
      if (choice.gaps || endsLevel(plan.frame, chunks.length))
        view = { plan, choice, chunks: inFrameOrder(chunks), sticks: [], labels: [], finished: false };
      if (view) yield { view, arrived: ballsOf(chunks) };
    }
  }
  const sorted = inFrameOrder(chunks);
  const [sticks, labels] = await Promise.all([
    stickCode?.then(({ buildSticks }) => buildSticks(plan, sorted, earlierSticks)) ?? [],
    buildLabels(
      plan,
      sorted.map(({ index }) => index),
    ),
  ]);
  yield { view: { plan, choice, chunks: sorted, sticks, labels, finished: true }, arrived: ballsOf(chunks) };
}

/** Goes by the data, since each manifest of an import under way lists the same frames anew. */
function isSameFrame(a: FrameView, b: FrameView): boolean {
  const alike = a.plan.frameIndex === b.plan.frameIndex && a.plan.frame.count === b.plan.frame.count;
  return alike && a.chunks[0]?.positions === b.chunks[0]?.positions;
}

/** A restyle or a move under way keeps the old arrays of the chunks that it has not reached, so nothing thins out. */
export function overlay(fresh: FrameView, old: FrameView | undefined): FrameView {
  if (!old || fresh.finished || !isSameFrame(fresh, old)) return fresh;
  const [ours, theirs] = [fresh, old].map(({ plan }) =>
    plan.drawings.map(({ lead }) => drawingKey(lead)).join(),
  );
  const missing = new Set(fresh.choice.chunks.slice(fresh.chunks.length));
  // The old chunks have no arrays for other drawings, so the old picture stays until the new one has every ball.
  if (ours !== theirs) return missing.size > 0 ? old : fresh;
  const isRestyled = old.plan.recipe !== fresh.plan.recipe;
  const rest = old.chunks.flatMap((chunk) =>
    missing.has(chunk.index) ? { ...chunk, tallies: isRestyled ? [] : chunk.tallies } : [],
  );
  return {
    ...fresh,
    chunks: inFrameOrder([...fresh.chunks, ...rest]),
    sticks: old.sticks,
    labels: old.labels,
  };
}
