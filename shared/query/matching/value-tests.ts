import { createScratch } from '../../chunks/scratch.ts';
import type { ColumnSummary } from '../../data/dataset.ts';
import type { Column, NumberColumn, TextColumn } from '../../data/frame.ts';
import { createMask, type Mask } from '../masks.ts';
import type { Interval, Pattern, ValueTest } from '../predicate.ts';
import { compileGlob, mayFit } from './glob.ts';

type Comparable = number | bigint | string;

/** A number in text, as a bigint where a float64 might round it. NaN for other text. */
function exactly(text: string): number | bigint {
  if (text.length > 15 && /^[+-]?\d+$/.test(text)) return BigInt(text);
  return text.trim() === '' ? Number.NaN : Number(text);
}

function createIntervalTest({ low, high, strict, alphabetical }: Interval): (value: Comparable) => boolean {
  const [from, to] = [low, high].map((bound) =>
    bound === undefined || alphabetical ? bound : exactly(bound),
  );
  return (value) =>
    (from === undefined || (strict ? value > from : value >= from)) &&
    (to === undefined || (strict ? value < to : value <= to));
}

/** So many texts are quicker compared one by one. A look-up hashes the label, which is slow in a column of ids. */
const FEW = 4;

function createListTest(texts: readonly string[]): (text: string) => boolean {
  const set = new Set(texts);
  return texts.length > FEW ? (text) => set.has(text) : (text) => texts.includes(text);
}

export function createLabelTest({
  labels = [],
  patterns = [],
  intervals = [],
}: ValueTest): (label: string) => boolean {
  const isExact = createListTest(labels);
  // A long list of plain words takes one look-up.
  const isWord = ({ glob, anyCase }: Pattern): boolean =>
    patterns.length > FEW && anyCase && !/[*?[]/.test(glob);
  const isListed = createListTest(patterns.filter(isWord).map(({ glob }) => glob.toLowerCase()));
  const spans = intervals.filter(({ alphabetical }) => alphabetical).map(createIntervalTest);
  const ranges = intervals.filter(({ alphabetical }) => !alphabetical).map(createIntervalTest);
  function isInRange(text: string): boolean {
    const number = exactly(text);
    return ranges.some((holds) => holds(number));
  }
  const tests: ((trimmed: string, label: string) => boolean)[] = [
    ...(patterns.some(isWord) ? [(text: string) => isListed(text.toLowerCase())] : []),
    ...patterns.filter((pattern) => !isWord(pattern)).map(compileGlob),
    ...spans.map((holds) => (_: string, label: string) => holds(label)),
    ...(ranges.length > 0 ? [isInRange] : []),
  ];
  return (label) => {
    if (isExact(label)) return true;
    const text = tests.length > 0 ? label.trim() : '';
    for (let at = 0; text !== '' && at < tests.length; at++) if (tests[at](text, label)) return true;
    return false;
  };
}

/** All that a test asks of numbers, but for missing ones. */
function numberIntervals({ labels = [], intervals = [] }: ValueTest): Interval[] {
  const numbers = labels.filter((label) => !Number.isNaN(exactly(label)));
  return [
    ...intervals.filter(({ alphabetical }) => !alphabetical),
    ...numbers.map((low) => ({ low, high: low })),
  ];
}

function maySpell({ labels = [], patterns = [], intervals = [] }: ValueTest, characters: string): boolean {
  return (
    intervals.length > 0 ||
    labels.some((label) => [...label].every((character) => characters.includes(character))) ||
    patterns.some((pattern) => mayFit(pattern, characters))
  );
}

/** False when a column's summary rules out any match, which saves loading it. */
export function mayPass(test: ValueTest, { kind, range, classes, characters }: ColumnSummary): boolean {
  if (test.labels?.includes('')) return true;
  if (characters) return maySpell(test, characters);
  if (kind === 'text') return classes?.map(({ label }) => label).some(createLabelTest(test)) ?? true;
  return numberIntervals(test).some((interval) => {
    const [low, high] = [Number(interval.low), Number(interval.high)];
    // A range leaves out infinite values, which an open interval holds.
    if (!range || !Number.isFinite(Math.fround(low) - Math.fround(high))) return true;
    return Math.min(low, Math.fround(low)) <= range.max && Math.max(high, Math.fround(high)) >= range.min;
  });
}

/** False when no finite number from `least` to `most` passes. */
export function mayPassWithin(test: ValueTest, [least, most]: readonly [number, number]): boolean {
  return numberIntervals(test).some((interval) => {
    const [low, high] = [Number(interval.low ?? -Infinity), Number(interval.high ?? Infinity)];
    return !(Math.min(low, Math.fround(low)) > most || Math.max(high, Math.fround(high)) < least);
  });
}

const bits = new DataView(new ArrayBuffer(8));

/** The next float64 above. */
function successor(value: number): number {
  if (value === 0 || value === Infinity) return value === 0 ? Number.MIN_VALUE : Number.NaN;
  bits.setFloat64(0, value);
  bits.setBigInt64(0, bits.getBigInt64(0) + (value > 0 ? 1n : -1n));
  return bits.getFloat64(0);
}

/** The lows and highs of closed intervals, in order and apart. As a float32, 0.1 is the bound that was meant. */
function closedBounds(intervals: Interval[], stored: (bound: number) => number): Float64Array {
  const closed = intervals.map(({ low, high, strict }) => {
    const [from, to] = [stored(Number(low ?? -Infinity)), stored(Number(high ?? Infinity))];
    return [strict && low ? successor(from) : from, strict && high ? -successor(-to) : to];
  });
  const bounds: number[] = [];
  for (const [low, high] of closed.filter(([from, to]) => from <= to).sort(([a], [b]) => a - b || 0)) {
    const last = bounds.length - 1;
    if (low <= bounds[last]) bounds[last] = Math.max(bounds[last], high);
    else bounds.push(low, high);
  }
  return Float64Array.from(bounds);
}

function markBetween(values: Float32Array | Float64Array, low: number, high: number, mask: Mask): void {
  // Without a branch, which a bound through the middle of the data would mispredict half the time.
  for (let ball = 0; ball < mask.length; ball++)
    mask[ball] = +(values[ball] >= low) & +(values[ball] <= high);
}

function markAmong(values: Float32Array | Float64Array, bounds: Float64Array, mask: Mask): void {
  for (let ball = 0; ball < mask.length; ball++) {
    const value = values[ball];
    let first = 0;
    for (let end = bounds.length >> 1; end - first > 1; ) {
      const middle = (first + end) >> 1;
      if (bounds[2 * middle] <= value) first = middle;
      else end = middle;
    }
    mask[ball] = +(value >= bounds[2 * first]) & +(value <= bounds[2 * first + 1]);
  }
}

export function markLabels({ values, labels }: TextColumn, passes: (label: string) => boolean): Mask {
  const mask = createMask(values.length);
  // A live chunk shares its labels with the rest of its frame, so it may use few of them.
  if (labels.length > values.length) {
    for (let ball = 0; ball < mask.length; ball++) mask[ball] = +passes(labels[values[ball]]);
    return mask;
  }
  const byLabel = new Uint8Array(labels.length);
  for (let code = 0; code < labels.length; code++) byLabel[code] = +passes(labels[code]);
  if (!byLabel.includes(1)) return mask;
  if (!byLabel.includes(0)) return mask.fill(1);
  for (let ball = 0; ball < mask.length; ball++) mask[ball] = byLabel[values[ball]];
  return mask;
}

const scratch = createScratch();

/** As `numbersOf`, but they serve only until the next call. New memory for them would take longer than the test. */
function widen({ values }: NumberColumn): Float32Array | Float64Array {
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  const numbers = scratch(Float64Array, values.length);
  numbers.set(values);
  return numbers;
}

/** Prepares a test once, for the columns of every chunk. */
export function createValueMarker(test: ValueTest): (column: Column) => Mask {
  const passes = createLabelTest(test);
  const intervals = numberIntervals(test);
  const [single, double] = [Math.fround, Number].map((stored) => closedBounds(intervals, stored));
  const points = new Set(
    intervals.flatMap(({ low, high }) => (low === high && low && /^-?\d+$/.test(low) ? BigInt(low) : [])),
  );
  const ranges = intervals
    .filter(({ low, high }) => low !== high || !/^-?\d+$/.test(low ?? ''))
    .map(createIntervalTest);
  const wantsMissing = test.labels?.includes('');
  return (column) => {
    if (column.kind === 'text') return markLabels(column, passes);
    const mask = createMask(column.values.length);
    if (column.kind === 'bigint') {
      for (let ball = 0; ball < mask.length; ball++) {
        const value = column.values[ball];
        mask[ball] = +(points.has(value) || ranges.some((holds) => holds(value)));
      }
      return mask;
    }
    const values = widen(column);
    const bounds = values instanceof Float32Array ? single : double;
    if (bounds.length === 2) markBetween(values, bounds[0], bounds[1], mask);
    else if (bounds.length > 2) markAmong(values, bounds, mask);
    if (wantsMissing)
      for (let ball = 0; ball < mask.length; ball++) mask[ball] |= +Number.isNaN(values[ball]);
    return mask;
  };
}
