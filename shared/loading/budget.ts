import type { FrameSummary } from '../data/dataset.ts';
import type { DataSource } from '../query/data-source.ts';
import { countMarked } from '../query/masks.ts';
import { SHAPES } from '../shapes/shapes.ts';
import { maskOf } from '../style/ball-marks.ts';
import type { DrawingPlan } from './drawings.ts';

const MEGABYTE = 2 ** 20;

/** Bytes for a scene, the renderer's copy included: about 20M balls on a desktop and 5M on a phone. */
export const MEMORY_BUDGETS = { desktop: 1024 * MEGABYTE, phone: 256 * MEGABYTE };

/** The part of a budget for columns as they are stored. The rest is for what is drawn and for frames ahead. */
export const COLUMN_SHARE = 0.25;
/** Frames ahead take what drawing leaves, up to this part of a budget. */
const MOST_AHEAD_SHARE = 0.25;

/** A position, and a radius and a colour for each drawing. */
export const POSITION_BYTES = 12;
const DRAWING_BYTES = 8;
/** What a frame is taken to need before it has been planned. */
export const PLAIN_BALL_BYTES = POSITION_BYTES + DRAWING_BYTES;
/** Beside the frame on show and the renderer's copy, a moving layer has at least two frames on the way. */
const COPIES = { still: 2, moving: 4 };

/** What one frame's arrays take for each ball. The first chunk, an even sample, tells what share each drawing has. */
export async function measureBytesPerBall(
  drawings: readonly DrawingPlan[],
  frame: FrameSummary,
): Promise<number> {
  const costs = drawings.map(async ({ lead, members }) => {
    const { bytesPerBall } = SHAPES[lead.shape];
    if (bytesPerBall === 0 || !members || frame.count === 0) return bytesPerBall;
    return (bytesPerBall * countMarked(maskOf(await members(0).load()))) / frame.chunks[0].count;
  });
  return (await Promise.all(costs)).reduce((sum, cost) => sum + cost + DRAWING_BYTES, POSITION_BYTES);
}

/** A smooth layer also holds each ball's step to the next frame, and its place between the two. */
export function withSmoothing(bytesPerBall: number, smooth: boolean): number {
  return bytesPerBall + (smooth ? PLAIN_BALL_BYTES : 0);
}

export function copiesOf({ live, dataset }: DataSource): number {
  return live || dataset.frameCount > 1 ? COPIES.moving : COPIES.still;
}

export interface Allowance {
  /** Bytes for the frame on show and its copies. */
  drawn: number;
  /** Bytes for further frames. */
  ahead: number;
}

/** Small layers get all that they need, and large ones share the rest evenly. */
export function shareBudget(budget: number, needs: readonly number[]): Allowance[] {
  let left = budget * (1 - COLUMN_SHARE);
  let level = Infinity;
  for (const [place, need] of needs.toSorted((a, b) => a - b).entries()) {
    level = Math.min(level, need * (needs.length - place) > left ? left / (needs.length - place) : Infinity);
    left -= Math.min(need, level);
  }
  const spare = Math.max(0, left);
  return needs.map((need) => ({
    drawn: Math.min(need, level) + spare,
    ahead: Math.min(spare, budget * MOST_AHEAD_SHARE) / needs.length,
  }));
}

/** Whether the chunks before `end` are whole levels, and so an even sample. */
export function endsLevel({ chunks }: FrameSummary, end: number): boolean {
  return end === chunks.length || chunks[end].level !== chunks[end - 1].level;
}

/** How many chunks make the densest even sample of at most `limit` balls, or else the first level. */
export function chunksWithin(frame: FrameSummary, limit: number): number {
  let within = 0;
  let balls = 0;
  for (const [chunk, { count }] of frame.chunks.entries()) {
    balls += count;
    if (balls > limit && within > 0) break;
    if (endsLevel(frame, chunk + 1)) within = chunk + 1;
  }
  return within;
}

export function ballsIn({ chunks }: FrameSummary, chunkCount: number): number {
  return chunks.slice(0, chunkCount).reduce((sum, { count }) => sum + count, 0);
}
