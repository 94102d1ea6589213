import type { Box, Vector } from '../projection/camera.ts';
import { isUniform } from './columns.ts';
import type { ColumnSummary, FrameFacts } from './dataset.ts';
import type { Column, Frame, NumberArray, Positions } from './frame.ts';
import { type PackedLabels, packedLabelsOf } from './packed-labels.ts';

const SAMPLE = 2048;
export const MAX_CLASSES = 1000;
/** A longer text is prose, and no filter can name it. */
const MAX_CLASS_LENGTH = 1000;
/** More whole numbers than this are classes only if they repeat, so that ids are not listed. */
const FEW_NUMBER_CLASSES = 256;
const GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

export const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

type Range = NonNullable<ColumnSummary['range']>;

/** Sorted finite values from all over a list, at uneven steps that no pattern in the data can follow. */
function sortedSample(count: number, valueAt: (index: number) => number): Float64Array {
  const sample = new Float64Array(Math.max(0, Math.min(count, SAMPLE)));
  let filled = 0;
  for (let at = 0; at < sample.length; at++) {
    const value = valueAt(count <= SAMPLE ? at : Math.floor(((at * GOLDEN_FRACTION) % 1) * count));
    if (Number.isFinite(value)) sample[filled++] = value;
  }
  return (filled < sample.length ? sample.subarray(0, filled) : sample).sort();
}

/** Values pass through this in blocks, since a loop that has seen many array types runs several times slower. */
const floats = new Float64Array(4096);

function widen(span: [number, number], values: Float64Array, from: number, to: number): void {
  // Taken from `span`, these would not be known as numbers, and the loop would run at a third of the speed.
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0, { length } = values; at < length; at++) {
    const value = values[at];
    if (value < min && value >= from) min = value;
    if (value > max && value <= to) max = value;
  }
  span[0] = Math.min(span[0], min);
  span[1] = Math.max(span[1], max);
}

/** The least and greatest value between two fences. */
export function extent(
  values: NumberArray,
  from = -Number.MAX_VALUE,
  to = Number.MAX_VALUE,
): [number, number] {
  const span: [number, number] = [Infinity, -Infinity];
  if (values instanceof Float64Array) widen(span, values, from, to);
  else
    for (let first = 0; first < values.length; first += floats.length) {
      const part = values.subarray(first, first + floats.length);
      floats.set(part);
      widen(span, floats.subarray(0, part.length), from, to);
    }
  return span;
}

function rangeOf(values: NumberArray, [min, max] = extent(values)): Range | undefined {
  if (min > max) return undefined;
  const sample = min === max ? [] : sortedSample(values.length, (at) => values[at]);
  const outer = Math.round(sample.length * 0.02);
  return { min, max, low: sample[outer] ?? min, high: sample.at(-1 - outer) ?? max };
}

/** A ball is a stray when it lies further beyond the bulk than the bulk is wide. */
export function summarisePositions({ x, y, z }: Positions): { bounds: Box; core: Box } {
  const axes = [x, y, z].map((values) => {
    const { min, max, low, high } = rangeOf(values) ?? { min: 0, max: 0, low: 0, high: 0 };
    const [from, to] = [low - (high - low), high + (high - low)];
    const strays = high > low && (min < from || max > to);
    return [min, max, ...(strays ? extent(values, from, to) : [min, max])];
  });
  const corner = (at: number): Vector => [axes[0][at], axes[1][at], axes[2][at]];
  return { bounds: { min: corner(0), max: corner(1) }, core: { min: corner(2), max: corner(3) } };
}

/** The median distance from a ball to the next in an order, or 1 where no two differ. */
export function medianStep(
  { x, y, z }: Positions,
  order: Uint32Array,
  [alongX, alongY, alongZ]: Vector = [1, 1, 1],
): number {
  const steps = sortedSample(order.length - 1, (at) => {
    const [from, to] = [order[at], order[at + 1]];
    return (
      Math.hypot((x[to] - x[from]) * alongX, (y[to] - y[from]) * alongY, (z[to] - z[from]) * alongZ) ||
      Number.NaN
    );
  });
  return steps[steps.length >> 1] ?? 1;
}

function mostClasses({ length }: NumberArray): number {
  return Math.min(MAX_CLASSES, Math.max(FEW_NUMBER_CLASSES, length >> 1));
}

/** Four lists of counts take turns, so that in a run of one value no count waits for the one before. */
function tallyBytes(values: Uint8Array, counts: Uint32Array): void {
  for (let at = 0, { length } = values; at < length; at++) counts[((at & 3) << 8) | values[at]]++;
}

function tallyPairs(values: Uint16Array, counts: Uint32Array): void {
  for (let at = 0, { length } = values; at < length; at++) counts[values[at]]++;
}

/** How often each pattern of 8 or 16 bits comes. */
function tally({ buffer, byteOffset, length, BYTES_PER_ELEMENT }: NumberArray): Uint32Array {
  const counts = new Uint32Array(BYTES_PER_ELEMENT === 1 ? 4 * 256 : 256 * 256);
  if (BYTES_PER_ELEMENT === 1) tallyBytes(new Uint8Array(buffer, byteOffset, length), counts);
  else tallyPairs(new Uint16Array(buffer, byteOffset, length), counts);
  return BYTES_PER_ELEMENT === 1
    ? counts
        .subarray(0, 256)
        .map((count, at) => count + counts[256 + at] + counts[512 + at] + counts[768 + at])
    : counts;
}

function valuesIn(counts: Uint32Array, least: number): number[] {
  const present: number[] = [];
  for (let value = least, { length } = counts; value < least + length; value++)
    if (counts[value & (length - 1)] > 0) present.push(value);
  return present;
}

/** For integers of 8 or 16 bits, one pass gives both the range and the classes. */
function summariseNarrow(values: NumberArray): Pick<ColumnSummary, 'range' | 'classes'> {
  const counts = tally(values);
  const least = values instanceof Int8Array || values instanceof Int16Array ? -counts.length / 2 : 0;
  const countOf = (value: number): number => counts[value & (counts.length - 1)];
  const present = valuesIn(counts, least);
  const few = present.length <= mostClasses(values);
  return {
    range: rangeOf(values, [present[0], present[present.length - 1]]),
    classes: few ? present.map((value) => ({ label: String(value), count: countOf(value) })) : undefined,
  };
}

function numberClasses(values: NumberArray): ColumnSummary['classes'] {
  const tallies = new Map<number, { count: number }>();
  const most = mostClasses(values);
  for (let at = 0, { length } = values; at < length; at++) {
    const value = values[at];
    const tally = tallies.get(value);
    if (tally) tally.count++;
    else if (Number.isNaN(value)) continue;
    else if (!Number.isInteger(value) || tallies.size === most) return undefined;
    else tallies.set(value, { count: 1 });
  }
  return [...tallies]
    .sort(([a], [b]) => a - b)
    .map(([value, { count }]) => ({ label: String(value), count }));
}

/** In order, or undefined unless all the texts are short and in ASCII. */
export function charactersIn(texts: readonly string[]): string | undefined {
  const seen = new Uint8Array(128);
  for (const text of texts) {
    if (text.length > seen.length) return undefined;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code >= seen.length) return undefined;
      seen[code] = 1;
    }
  }
  return spell(seen);
}

function charactersInBytes({ bytes, starts }: PackedLabels): string {
  const seen = new Uint8Array(128);
  for (let at = starts[0], end = starts[starts.length - 1]; at < end; at++) seen[bytes[at]] = 1;
  return spell(seen);
}

function spell(seen: Uint8Array): string {
  return String.fromCharCode(...[...seen.keys()].filter((code) => seen[code]));
}

export function summariseColumn(name: string, column: Column): ColumnSummary {
  const { kind } = column;
  if (kind === 'bigint') return { name, kind, range: rangeOf(Float64Array.from(column.values, Number)) };
  if (kind === 'number' && isUniform(column.values)) {
    const [value] = column.values;
    const classes = Number.isInteger(value)
      ? [{ label: String(value), count: column.values.length }]
      : undefined;
    return { name, kind, range: rangeOf(column.values, [value, value]), classes };
  }
  if (kind === 'number' && column.values.BYTES_PER_ELEMENT <= 2 && column.values.length > floats.length)
    return { name, kind, ...summariseNarrow(column.values) };
  if (kind === 'number')
    return { name, kind, range: rangeOf(column.values), classes: numberClasses(column.values) };
  const packed = packedLabelsOf(column);
  if (packed) return { name, kind, characters: charactersInBytes(packed) };
  const { labels } = column;
  if (labels.length > MAX_CLASSES || labels.some(({ length }) => length > MAX_CLASS_LENGTH))
    return { name, kind, characters: charactersIn(labels) };
  const counts = new Uint32Array(labels.length);
  for (let at = 0; at < column.values.length; at++) counts[column.values[at]]++;
  const classes = labels.map((label, code) => ({ label, count: counts[code] }));
  return {
    name,
    kind,
    classes: classes.filter(({ count }) => count > 0).sort((a, b) => naturalOrder(a.label, b.label)),
  };
}

export function summariseFrame(
  frame: Frame,
  columns = [...frame.columns].map(([name, column]) => summariseColumn(name, column)),
): Omit<FrameFacts, 'spacing'> {
  const { x, skipped = 0, cell, time, values } = frame;
  return {
    count: x.length,
    skipped,
    ...summarisePositions(frame),
    cell,
    time: Number.isFinite(time) ? time : undefined,
    values,
    columns,
  };
}
