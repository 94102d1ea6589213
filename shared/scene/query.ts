import type { ColumnSummary } from '../data/dataset.ts';
import { asStored, numbersOf } from '../data/fields.ts';
import type { Column, NumberArray } from '../data/frame.ts';

/** The numbers between two bounds, kept as typed so that 64-bit integers compare exactly. */
interface Interval {
  low: string;
  high: string;
  /** Whether the bounds themselves are left out. */
  strict: boolean;
}

export interface Query {
  /** In lower case. */
  text: string;
  interval?: Interval;
}

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const COMPARISON = new RegExp(String.raw`^(<=|>=|<|>|==?)?\s*(${NUMBER})$`);
const RANGE = new RegExp(String.raw`^(${NUMBER})\s*\.\.\s*(${NUMBER})$`);

function parseInterval(text: string): Interval | undefined {
  const [, from, to] = RANGE.exec(text) ?? [];
  if (from)
    return Number(from) <= Number(to)
      ? { low: from, high: to, strict: false }
      : { low: to, high: from, strict: false };
  const [, sign = '=', bound] = COMPARISON.exec(text) ?? [];
  if (!bound) return undefined;
  return {
    low: sign[0] === '<' ? '-Infinity' : bound,
    high: sign[0] === '>' ? 'Infinity' : bound,
    strict: !sign.includes('='),
  };
}

export function parseQuery(typed: string): Query {
  const text = typed.trim().toLowerCase();
  return { text, interval: parseInterval(text.replaceAll('−', '-')) };
}

/** Matching a part of a text is the second resort, so that `C` finds carbon and not calcium too. */
export type Strictness = 'whole' | 'part';

function exactly(bound: string): number | bigint {
  return /^[+-]?\d+$/.test(bound) ? BigInt(bound) : Number(bound);
}

function createNumberTest({ low, high, strict }: Interval): (value: number | bigint) => boolean {
  const [from, to] = [exactly(low), exactly(high)];
  return (value) => (strict ? value > from && value < to : value >= from && value <= to);
}

function createLabelTest({ text, interval }: Query, strictness: Strictness): (label: string) => boolean {
  if (strictness === 'part') return (label) => label.toLowerCase().includes(text);
  const holds = interval && createNumberTest(interval);
  return (label) => {
    const trimmed = label.trim();
    if (trimmed.length === text.length && trimmed.toLowerCase() === text) return true;
    return holds !== undefined && trimmed !== '' && !Number.isNaN(Number(trimmed)) && holds(exactly(trimmed));
  };
}

/** False when a column's summary rules out any match, which saves loading it. */
export function mayMatch(
  query: Query,
  strictness: Strictness,
  { kind, range, classes }: ColumnSummary,
): boolean {
  if (query.text === '') return false;
  if (kind === 'text')
    return classes?.map(({ label }) => label).some(createLabelTest(query, strictness)) ?? true;
  if (!query.interval || strictness === 'part') return false;
  const [low, high] = [Number(query.interval.low), Number(query.interval.high)];
  return (
    !range || (Math.min(low, Math.fround(low)) <= range.max && Math.max(high, Math.fround(high)) >= range.min)
  );
}

function markNumbers(values: NumberArray, { low, high, strict }: Interval, marks: Uint8Array): void {
  const [from, to] = [asStored(Number(low), values), asStored(Number(high), values)];
  if (strict)
    for (let ball = 0; ball < marks.length; ball++)
      marks[ball] |= +(values[ball] > from) & +(values[ball] < to);
  else
    for (let ball = 0; ball < marks.length; ball++)
      marks[ball] |= +(values[ball] >= from) & +(values[ball] <= to);
}

/** Sets the mark of each ball whose value matches. */
export function markMatches(query: Query, strictness: Strictness, column: Column, marks: Uint8Array): void {
  if (column.kind === 'text') {
    const test = createLabelTest(query, strictness);
    const { values, labels } = column;
    // 0 until a label is first met, and then 1 more than its mark.
    const byLabel = new Uint8Array(labels.length);
    for (let ball = 0; ball < marks.length; ball++) {
      const code = values[ball];
      byLabel[code] ||= test(labels[code]) ? 2 : 1;
      marks[ball] |= byLabel[code] - 1;
    }
  } else if (query.interval && column.kind === 'number') {
    markNumbers(numbersOf(column), query.interval, marks);
  } else if (query.interval) {
    const holds = createNumberTest(query.interval);
    for (let ball = 0; ball < marks.length; ball++) if (holds(column.values[ball])) marks[ball] = 1;
  }
}
