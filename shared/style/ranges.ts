import type { ColumnSummary } from '../data/dataset.ts';
import type { Range } from '../data/fields.ts';
import type { NumberArray } from '../data/frame.ts';

type Spread = NonNullable<ColumnSummary['range']>;

export const SAMPLE_SIZE = 2048;
const TAIL = 0.02;
/** Extremes count while they lie within this share of the bulk's span from it. */
const REACH = 0.2;
/** A live range holds while each end stays within this share of its span. */
const SLACK = 0.15;

/** The spread of an even sample of the finite values. */
export function sampleSpread(values: NumberArray): Spread | undefined {
  const size = Math.min(SAMPLE_SIZE, values.length);
  const sample = Float64Array.from(
    { length: size },
    (_, at) => values[Math.floor((at * values.length) / size)],
  )
    .filter(Number.isFinite)
    .sort();
  const last = sample.length - 1;
  const tail = Math.floor(last * TAIL);
  return last < 0
    ? undefined
    : { min: sample[0], max: sample[last], low: sample[tail], high: sample[last - tail] };
}

/** The range for colours or sizes: all of the values, unless a few far ones would flatten the rest. */
export function usefulRange(spreads: Spread[]): Range {
  if (spreads.length === 0) return [0, 1];
  const least = (end: keyof Spread): number => Math.min(...spreads.map((spread) => spread[end]));
  const most = (end: keyof Spread): number => Math.max(...spreads.map((spread) => spread[end]));
  const [min, low, high, max] = [least('min'), least('low'), most('high'), most('max')];
  const reach = high > low ? (high - low) * REACH : Infinity;
  return [low - min > reach ? low : min, max - high > reach ? high : max];
}

/** Keeps the range that a live layer has until its data has clearly moved on, so that colours do not flicker. */
export function steadyRange(held: Range | undefined, fresh: Range): Range {
  if (!held) return fresh;
  const slack = (held[1] - held[0]) * SLACK;
  return Math.abs(fresh[0] - held[0]) <= slack && Math.abs(fresh[1] - held[1]) <= slack ? held : fresh;
}
