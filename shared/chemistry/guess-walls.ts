import { length, mapAxes } from '../projection/vector.ts';
import { boundsOf } from './atom-grid.ts';
import type { Unwrap } from './cell.ts';

/** A step so many times the usual length, and over such a share of the atoms' extent, has been wrapped round a box. */
const WRAPPED = { lengths: 4, share: 0.5 };
const SAMPLED_STEPS = 1000;

/** For a run whose file leaves its box out. Where a step went is unknown, so one that was wrapped becomes none. */
export function guessWalls(
  positions: Float32Array,
  count: number,
  stepAt: (step: number, axis: number) => number,
): Unwrap {
  const [least, most] = boundsOf(positions);
  const stride = Math.ceil(count / SAMPLED_STEPS);
  const lengths = Float64Array.from({ length: count / stride }, (_, at) =>
    length(mapAxes((axis) => stepAt(at * stride, axis))),
  ).sort();
  const longest = WRAPPED.lengths * lengths[(lengths.length - 1) >> 1];
  const [x, y, z] = most.map((end, axis) => Math.max(longest, WRAPPED.share * (end - least[axis])));
  return (step) => {
    const wrapped = Math.abs(step[0]) > x || Math.abs(step[1]) > y || Math.abs(step[2]) > z;
    if (wrapped) step.fill(0);
    return wrapped;
  };
}
