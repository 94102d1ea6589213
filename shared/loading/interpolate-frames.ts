import { allInOrder, inTurn } from '../async/time-slices.ts';
import { createUnwrap } from '../chemistry/cell.ts';
import { joinColumns } from '../data/columns.ts';
import { createIdFinder } from '../data/id-finder.ts';
import { subtract } from '../projection/vector.ts';
import type { BallBatch, StickBatch } from '../raster/drawable.ts';
import type { FrameView } from './frame-view.ts';
import { joinPositions } from './sticks.ts';

/** For each chunk of a frame, the step of each ball to its place in the next. */
export type Interpolation = Float32Array[];

/** For each chunk, the index of each of its balls in `to`, or -1. Undefined where they keep their order. */
async function matchBalls(from: FrameView, to: FrameView): Promise<Int32Array[] | undefined> {
  const [ours, theirs] = [from, to].map(({ plan, chunks }) =>
    chunks.map((_, chunk) => plan.frame.ids(chunk)),
  );
  if (ours.every(({ key }, chunk) => key === theirs[chunk]?.key)) return undefined;
  const { load } = from.plan.recipe.source;
  const targets = await allInOrder(theirs.length, (chunk) => load(theirs[chunk]));
  const find = await inTurn(() => createIdFinder(joinColumns(targets)));
  return allInOrder(ours.length, async (chunk) => {
    const ids = await load(ours[chunk]);
    return inTurn(() => find(ids));
  });
}

/** A ball that wraps leaves through its own wall and does not sweep across the box. One that vanishes stays put. */
export async function planInterpolation(from: FrameView, to: FrameView): Promise<Interpolation> {
  const matches = await matchBalls(from, to);
  const targets = await inTurn(() => joinPositions(to.chunks.map(({ batch }) => batch)));
  const shift = subtract(to.plan.origin, from.plan.origin);
  const unwrap = createUnwrap(to.plan.frame.cell ?? from.plan.frame.cell);
  const step = new Float64Array(3);
  return allInOrder(from.chunks.length, (chunk) =>
    inTurn(() => {
      const { first, positions } = from.chunks[chunk].batch;
      const steps = new Float32Array(positions.length);
      for (let ball = 0; ball < positions.length / 3; ball++) {
        const target = matches ? matches[chunk][ball] : first + ball;
        if (target < 0) continue;
        for (let axis = 0; axis < 3; axis++)
          step[axis] = targets[3 * target + axis] + shift[axis] - positions[3 * ball + axis];
        unwrap(step);
        for (let axis = 0; axis < 3; axis++) steps[3 * ball + axis] = step[axis];
      }
      return steps;
    }),
  );
}

/** A view's balls and sticks, `share` of the way to the next frame. */
export function interpolateView(
  view: FrameView,
  interpolation: Interpolation,
  share: number,
): { balls: BallBatch[]; sticks: StickBatch[] } {
  const balls = view.chunks.map(({ batch }, chunk) => {
    const [start, steps] = [batch.positions, interpolation[chunk]];
    const positions = new Float32Array(start.length);
    for (let at = 0; at < start.length; at++) positions[at] = start[at] + steps[at] * share;
    return { ...batch, positions };
  });
  if (view.sticks.length === 0) return { balls, sticks: [] };
  const positions = joinPositions(balls);
  const sticks = view.sticks.flatMap(({ links, batches }) =>
    batches.map((batch, at) => ({ ...batch, ends: links[at].ends(positions) })),
  );
  return { balls, sticks };
}
