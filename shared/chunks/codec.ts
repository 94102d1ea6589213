import * as v from 'valibot';
import type { Column, NumberArray } from '../data/frame.ts';
import { CHUNK_BALLS } from '../data/levels.ts';
import { whole } from '../data/number-schemas.ts';
import { ARRAY_TYPES, layoutSchema, toColumn, viewValues } from './column-layout.ts';
import { corrupt, unseal } from './container.ts';
import { fromDecimals, MAX_PLACES } from './decimals.ts';
import { fromPlanes, pickFromPlanes } from './planes.ts';

/** The two ways in which scans put 8-bit colour in 16-bit fields. */
export const COLOUR_FACTORS = [256, 257];

const packingSchema = v.object({
  ...layoutSchema.entries,
  count: whole,
  /** Stands in for the sections of a column whose values are all this one. */
  same: v.optional(v.number()),
  /** The sections hold bytes, and each value is its byte times this. */
  times: v.optional(v.picklist(COLOUR_FACTORS)),
  decimal: v.optional(v.object({ places: v.pipe(whole, v.maxValue(MAX_PLACES)), base: v.number() })),
});

export type Packing = v.InferOutput<typeof packingSchema>;

function decodeValues(packing: Packing, nextWords: () => Uint32Array<ArrayBuffer>): Column['values'] {
  const Values = ARRAY_TYPES[packing.type];
  if (packing.same !== undefined) {
    const values = packing.count <= CHUNK_BALLS ? new Values(packing.count) : undefined;
    if (!values || values instanceof BigInt64Array || values instanceof BigUint64Array)
      throw corrupt('a column of one value is not a chunk of numbers');
    return values.fill(packing.same);
  }
  const words = nextWords();
  const { times } = packing;
  if (times) for (let at = 0; at < words.length; at++) words[at] = (words[at] & 255) * times;
  if (packing.decimal) return fromDecimals({ ...packing.decimal, steps: words });
  if (Values.BYTES_PER_ELEMENT === 4) return viewValues(packing, words);
  if (Values.BYTES_PER_ELEMENT < 4) {
    const narrow = new Values(words.length) as NumberArray;
    narrow.set(words);
    return narrow;
  }
  const high = nextWords();
  const pairs = new Uint32Array(words.length * 2);
  for (let at = 0; at < words.length; at++) {
    pairs[at * 2] = words[at];
    pairs[at * 2 + 1] = high[at];
  }
  return viewValues(packing, pairs);
}

/** Throws a `ChunkError` for anything but a whole blob from `encodeColumns`. With `rows`, in rising order, it gives only those. */
export function decodeColumns(bytes: Uint8Array, rows?: Uint32Array): Column[] {
  const { content, sections } = unseal(bytes, v.array(packingSchema));
  return content.map((packing) => {
    const { count, labels } = packing;
    if (rows?.some((row) => row >= count)) throw corrupt(`a column has only ${count} values`);
    const values = decodeValues({ ...packing, count: rows?.length ?? count }, () => {
      const planes = sections.shift();
      if (!planes || ![1, 2, 3, 4].some((width) => planes.length === count * width)) {
        throw corrupt(`a column of ${count} values has ${planes?.length ?? 0} bytes`);
      }
      return rows ? pickFromPlanes(planes, count, !labels, rows) : fromPlanes(planes, count, !labels);
    });
    return toColumn(packing, values);
  });
}
