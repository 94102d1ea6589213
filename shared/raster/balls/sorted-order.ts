import type { Steps } from '../../async/steps.ts';
import { createDepthSorter } from '../../projection/depth-sort.ts';
import type { View } from '../../projection/view.ts';
import { EyeBall, isShown, placeBall, RUN_BITS, RUN_LENGTH, type Run } from '../runs.ts';
import type { Sizes } from '../sizing.ts';

export interface BallSorter {
  /**
   * The numbers (see `RUN_BITS`) of the balls to paint, far to near across all the runs marked `sorted`.
   * Balls that are hidden or wholly before the near cut are left out. The next call overwrites the result.
   */
  sortInSteps(runs: readonly Run[], view: View, sizes: Sizes): Steps<Uint32Array>;
}

export function createBallSorter(): BallSorter {
  const sorter = createDepthSorter();
  const ball = new EyeBall();
  let depths = new Float32Array(0);
  let numbers = new Uint32Array(0);

  /** Returns how many balls are listed afterwards. */
  function listRun(run: Run, first: number, view: View, sizes: Sizes, listed: number): number {
    let count = listed;
    for (let place = 0; place < run.count; place++) {
      if (!isShown(run, run.start + place)) continue;
      placeBall(run, run.start + place, view, sizes, ball);
      if (ball.z + ball.radius <= view.nearest) continue;
      depths[count] = ball.z - view.focalLength;
      numbers[count++] = first + place;
    }
    return count;
  }

  function renumber(order: Uint32Array): void {
    for (let rank = 0; rank < order.length; rank++) order[rank] = numbers[order[rank]];
  }

  function* sortInSteps(runs: readonly Run[], view: View, sizes: Sizes): Steps<Uint32Array> {
    const most = runs.reduce((sum, run) => sum + (run.sorted ? run.count : 0), 0);
    if (depths.length < most) {
      depths = new Float32Array(most);
      numbers = new Uint32Array(most);
    }
    let count = 0;
    for (const [runNumber, run] of runs.entries()) {
      if (!run.sorted) continue;
      count = listRun(run, runNumber << RUN_BITS, view, sizes, count);
      yield;
    }
    const order = yield* sorter.sortInSteps(depths.subarray(0, count), -Infinity);
    for (let first = 0; first < order.length; first += RUN_LENGTH) {
      renumber(order.subarray(first, first + RUN_LENGTH));
      yield;
    }
    return order;
  }

  return { sortInSteps };
}
