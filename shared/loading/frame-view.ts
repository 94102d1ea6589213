import { inOrder } from '../async/time-slices.ts';
import { endsLevel } from './budget.ts';
import { type ChunkBuffers, createChunkBuilder } from './chunk-buffers.ts';
import { drawingKey } from './drawings.ts';
import { type BallLabel, buildLabels } from './labels.ts';
import type { FramePlan } from './plan.ts';
import { buildSticks, type StickSet } from './sticks.ts';

/** A frame, or an even sample of it, ready to draw. */
export interface FrameView {
  plan: FramePlan;
  chunks: ChunkBuffers[];
  /** For each of the plan's drawings that has sticks. */
  sticks: (StickSet | undefined)[];
  labels: BallLabel[];
  /** False while more of it is to come. */
  finished: boolean;
}

/** A view after each chunk, and finally the finished one. Stopping the iteration stops the loading. */
export async function* buildView(
  plan: FramePlan,
  chunkCount: number,
  earlier: readonly FrameView[],
): AsyncGenerator<{ view: FrameView; arrived: number }> {
  const buildChunk = createChunkBuilder(
    plan,
    earlier.flatMap(({ chunks }) => chunks),
  );
  const earlierSticks = earlier.flatMap(({ sticks }) => sticks);
  const chunks: ChunkBuffers[] = [];
  // With nothing on show, the first chunk has the connection to itself.
  const alone = earlier.length === 0 ? Math.min(1, chunkCount) : 0;
  let view: FrameView | undefined;
  for (const [first, end] of [
    [0, alone],
    [alone, chunkCount],
  ]) {
    for await (const chunk of inOrder(end - first, (place) => buildChunk(first + place))) {
      if (chunks.push(chunk) === chunkCount) break;
      if (endsLevel(plan.frame, chunks.length))
        view = { plan, chunks: [...chunks], sticks: [], labels: [], finished: false };
      if (view) yield { view, arrived: chunks.length };
    }
  }
  // Sticks join balls from all over the frame, so a sample has none.
  const [sticks, labels] = await Promise.all([
    chunkCount === plan.frame.chunks.length ? buildSticks(plan, chunks, earlierSticks) : [],
    buildLabels(plan, chunkCount),
  ]);
  yield { view: { plan, chunks, sticks, labels, finished: true }, arrived: chunkCount };
}

/** Goes by the data, since each manifest of an import under way lists the same frames anew. */
function isSameFrame(a: FrameView, b: FrameView): boolean {
  const alike = a.plan.frameIndex === b.plan.frameIndex && a.plan.frame.count === b.plan.frame.count;
  return alike && a.chunks[0]?.positions === b.chunks[0]?.positions;
}

/** A restyle under way keeps the old look for the balls that it has not reached, so nothing thins out. */
export function overlay(fresh: FrameView, old: FrameView | undefined): FrameView {
  if (!old || fresh.finished || !isSameFrame(fresh, old)) return fresh;
  const [ours, theirs] = [fresh, old].map(({ plan }) =>
    plan.drawings.map(({ lead }) => drawingKey(lead)).join(),
  );
  // The old chunks have no arrays for other drawings, so the old picture stays until the new one is whole.
  if (ours !== theirs) return old;
  const rest = old.chunks.slice(fresh.chunks.length).map((chunk) => ({ ...chunk, tallies: [] }));
  return { ...fresh, chunks: [...fresh.chunks, ...rest], sticks: old.sticks, labels: old.labels };
}
