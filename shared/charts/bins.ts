import { range as countFrom, nice, ticks } from 'd3-array';
import { asStored, numbersOf, type Range } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';

/** Round edges come out at between about half and twice as many. */
const BINS = 40;

/** Round edges that hold the range. Whole numbers get bins that are whole numbers wide, and end past the last. */
export function evenEdges([min, max]: Range, whole: boolean): number[] {
  if (whole && max - min < 2 * BINS) return countFrom(min, max + 2);
  const span = max - min;
  // Float64 cannot cut a span that is this narrow, or this wide, at round numbers.
  if (!(span > 1e-290 && span < 1e290 && span > 1e-12 * Math.abs(max)))
    return [min, span > 0 ? max : min + (Math.abs(min) || 1)];
  const edges = ticks(...nice(min, whole ? max + 1 : max, BINS), BINS);
  return [Math.min(min, edges[0]), ...edges.slice(1, -1), Math.max(max, edges[edges.length - 1])];
}

/** Edges of equal ratio, to three figures, with one at each power of ten. */
export function logEdges([min, max]: Range): number[] {
  const decades = Math.log10(max) - Math.log10(min);
  const perDecade = [100, 50, 20, 10, 5, 2].find((count) => count * decades <= 1.5 * BINS) ?? 1;
  const first = Math.floor(Math.log10(min) * perDecade) - 1;
  const edges = countFrom(first, Math.ceil(Math.log10(max) * perDecade) + 3).map((step) =>
    Number((10 ** (step / perDecade)).toPrecision(3)),
  );
  const start = edges.findLastIndex((edge) => edge <= min);
  return edges.slice(
    start,
    Math.max(
      start + 1,
      edges.findIndex((edge) => edge >= max),
    ) + 1,
  );
}

/**
 * Each ball's bin. A bin holds its lower edge, and the last its upper edge too. After the bins come one code for
 * missing values and one for those outside. Edges count in the column's own precision, as a query's bounds do.
 */
export function binCodes(column: Column, given: readonly number[]): Uint32Array {
  const values = numbersOf(column);
  const edges = Float64Array.from(given, (edge) => asStored(edge, values));
  const bins = edges.length - 1;
  const [low, high] = [edges[0], edges[bins]];
  const perUnit = bins / (high - low);
  const codes = new Uint32Array(values.length);
  for (let ball = 0; ball < values.length; ball++) {
    const value = values[ball];
    if (!(value >= low && value <= high)) {
      codes[ball] = Number.isNaN(value) ? bins : bins + 1;
      continue;
    }
    let bin = Math.min(bins - 1, ((value - low) * perUnit) | 0);
    while (value < edges[bin]) bin--;
    while (bin < bins - 1 && value >= edges[bin + 1]) bin++;
    codes[ball] = bin;
  }
  return codes;
}
