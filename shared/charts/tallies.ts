import { digest } from '../chunks/digest.ts';
import type { ColumnSummary } from '../data/dataset.ts';
import { numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { work } from '../query/matching/matcher.ts';
import { columnPieces, REST, SELECTED, STANDINGS } from './population.ts';

/** Adds up one column, a chunk at a time. */
export interface Tally<Result> {
  add(chunk: number, standing: Uint8Array): Promise<void>;
  result(): Result;
}

/** For each code, how many counted balls have it, and how many of those are selected. */
export interface Counts {
  counts: number[];
  selected: number[];
}

/** `meaning` names the way of coding. The codes are cached, so that a brush only has to count them. */
export function tallyCodes(
  scope: QueryScope,
  column: string,
  codeCount: number,
  meaning: unknown,
  codesOf: (column: Column) => Uint32Array,
): Tally<Counts> {
  const [pieces, name] = [columnPieces(scope, column), digest(JSON.stringify(meaning))];
  const slots = new Uint32Array(codeCount * STANDINGS);
  const Codes = codeCount <= 0x100 ? Uint8Array : Uint32Array;
  return {
    async add(chunk, standing) {
      const piece = pieces(chunk);
      async function load(): Promise<Column> {
        const values = await piece.load();
        return { kind: 'number', values: await work(scope, () => new Codes(codesOf(values))) };
      }
      const codes = (await scope.source.load({ key: `codes:${name}:${piece.key}`, load }))
        .values as Uint8Array;
      await work(scope, () => countInto(slots, codes, standing));
    },
    result() {
      const of = (standing: number): number[] =>
        Array.from({ length: codeCount }, (_, code) => slots[code * STANDINGS + standing]);
      const selected = of(SELECTED);
      return { counts: of(REST).map((rest, code) => rest + selected[code]), selected };
    },
  };
}

function countInto(slots: Uint32Array, codes: Uint8Array, standing: Uint8Array): void {
  const stride = STANDINGS;
  for (let ball = 0; ball < standing.length; ball++) slots[codes[ball] * stride + standing[ball]]++;
}

/** The code after the last label is for missing values. */
export function tallyClasses(scope: QueryScope, column: string, labels: readonly string[]): Tally<Counts> {
  const places = new Map(labels.map((label, place) => [label, place]));
  return tallyCodes(scope, column, labels.length + 1, labels, (values) => {
    const codes = new Uint32Array(values.values.length);
    mapClasses(values, codes, (label) => places.get(label) ?? labels.length);
    return codes;
  });
}

/** Of the finite values. A mean is NaN where there are none. */
export interface Means {
  selected: number;
  rest: number;
  all: number;
  /** The standard deviation of both together, as of a whole population. */
  deviation: number;
}

function sumInto(sums: Float64Array, values: ArrayLike<number>, standing: Uint8Array, shift: number): void {
  for (let ball = 0; ball < standing.length; ball++) {
    const value = values[ball] - shift;
    if (value - value !== 0) continue;
    const slot = 3 * standing[ball];
    sums[slot]++;
    sums[slot + 1] += value;
    sums[slot + 2] += value * value;
  }
}

export function tallyMeans(scope: QueryScope, { name, range }: ColumnSummary): Tally<Means> {
  const pieces = columnPieces(scope, name);
  // Squares of values far from zero, such as eastings, would swamp their spread.
  const shift = range ? Math.round(range.low) : 0;
  /** For each standing: the count, the sum and the sum of squares. */
  const sums = new Float64Array(3 * STANDINGS);
  return {
    async add(chunk, standing) {
      const column = await pieces(chunk).load();
      await work(scope, () => sumInto(sums, numbersOf(column), standing, shift));
    },
    result() {
      const meanOf = (standing: number): number => sums[3 * standing + 1] / sums[3 * standing] + shift;
      const [count, sum, squares] = [0, 1, 2].map(
        (slot) => sums[3 * REST + slot] + sums[3 * SELECTED + slot],
      );
      return {
        selected: meanOf(SELECTED),
        rest: meanOf(REST),
        all: sum / count + shift,
        deviation: Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2)),
      };
    },
  };
}
