import { numbersOf } from './fields.ts';
import type { Column } from './frame.ts';

/** Whole numbers in a span up to this are looked up in a table. */
const TABLE_SPAN = 4096;
/** Bounds what is remembered of a column whose values all differ. */
const MOST_REMEMBERED = 4096;

/** Writes `convert(label)` for each ball, working it out once for each class. A missing number's label is ''. */
export function mapClasses(
  column: Column,
  out: Uint32Array | Float32Array,
  convert: (label: string) => number,
): void {
  if (column.kind === 'text') {
    const byLabel = Float64Array.from(column.labels, convert);
    const { values } = column;
    for (let ball = 0; ball < values.length; ball++) out[ball] = byLabel[values[ball]];
    return;
  }
  const others = new Map<number | bigint, number>();
  const convertOther = (value: number | bigint): number => {
    const result = others.get(value) ?? convert(Number.isNaN(value) ? '' : String(value));
    if (others.size < MOST_REMEMBERED) others.set(value, result);
    return result;
  };
  const values = numbersOf(column);
  const small = new Float64Array(Math.min(TABLE_SPAN, values.length)).fill(Number.NaN);
  for (let ball = 0; ball < values.length; ball++) {
    const slot = values[ball] | 0;
    if (slot !== values[ball] || slot < 0 || slot >= small.length) {
      out[ball] = convertOther(column.values[ball]);
      continue;
    }
    if (Number.isNaN(small[slot])) small[slot] = convert(String(slot));
    out[ball] = small[slot];
  }
}
