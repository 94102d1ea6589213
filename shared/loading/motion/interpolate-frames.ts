import { allInOrder, inTurn } from '../../async/time-slices.ts';
import { createUnwrap, isPeriodic } from '../../chemistry/cell.ts';
import { guessWalls } from '../../chemistry/guess-walls.ts';
import { joinColumns, joinValues } from '../../data/columns.ts';
import { createIdFinder } from '../../data/id-finder.ts';
import { subtract } from '../../projection/vector.ts';
import { type DrawingArrays, type FrameView, stillArrays } from '../frame-view.ts';
import { gather, surfaceThrough } from '../sticks.ts';

/** A view's arrays, `share` of the way to the next frame. */
export type Interpolation = (share: number) => DrawingArrays[];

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
  const targets = await inTurn(() => joinValues(to.chunks.map(({ positions }) => positions.values)));
  const shift = subtract(to.plan.origin, from.plan.origin);
  const cell = to.plan.arranged.cell ?? from.plan.arranged.cell;
  const sample = from.chunks[0]?.positions.values;
  const sampledStep = (ball: number, axis: number): number =>
    targets[3 * (matches ? matches[0][ball] : ball) + axis] + shift[axis] - sample[3 * ball + axis];
  const hasNoBox = !isPeriodic(cell) && from.plan.recipe.source.dataset.description.kind === 'molecule';
  const unwrap =
    hasNoBox && sample
      ? guessWalls(targets as Float32Array, sample.length / 3, sampledStep)
      : createUnwrap(cell);
  const step = new Float64Array(3);
  const stepsByChunk = await allInOrder(from.chunks.length, (chunk) =>
    inTurn(() => {
      const { first, positions } = from.chunks[chunk].batches[0];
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
  return (share) => interpolateView(from, stepsByChunk, share);
}

function interpolateView(view: FrameView, stepsByChunk: Float32Array[], share: number): DrawingArrays[] {
  const moved = view.chunks.map(({ positions: { values: start } }, chunk) => {
    const steps = stepsByChunk[chunk];
    const positions = new Float32Array(start.length);
    for (let at = 0; at < start.length; at++) positions[at] = start[at] + steps[at] * share;
    return positions;
  });
  return stillArrays(view).map((still, drawing) => {
    const balls = still.balls.map((batch, chunk) => ({ ...batch, positions: moved[chunk] }));
    const set = view.sticks[drawing];
    if (!set) return { ...still, balls };
    const members = gather(moved, set.places, 3);
    return {
      balls,
      sticks: set.batches.map((batch, at) => ({ ...batch, ends: set.links[at].ends(members) })),
      meshes: set.meshes.map((mesh, at) => ({
        ...mesh,
        surface: surfaceThrough(set.meshLinks[at], members),
      })),
    };
  });
}
