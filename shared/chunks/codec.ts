import * as v from 'valibot';
import { isUniform } from '../data/columns.ts';
import type { Column, NumberArray } from '../data/frame.ts';
import { CHUNK_BALLS } from '../data/levels.ts';
import { whole } from '../data/number-schemas.ts';
import { ARRAY_TYPES, layoutOf, layoutSchema, toColumn, viewValues } from './column-layout.ts';
import { CHUNK_VERSION, corrupt, seal, unseal } from './container.ts';
import { fromDecimals, MAX_PLACES, toDecimals } from './decimals.ts';
import { fromPlanes, pickFromPlanes } from './planes.ts';
import { createScratch } from './scratch.ts';
import { toPlanes } from './to-planes.ts';

/** The two ways in which scans put 8-bit colour in 16-bit fields. */
const COLOUR_FACTORS = [256, 257];

const packingSchema = v.object({
  ...layoutSchema.entries,
  count: whole,
  /** Stands in for the sections of a column whose values are all this one. */
  same: v.optional(v.number()),
  /** The sections hold bytes, and each value is its byte times this. */
  times: v.optional(v.picklist(COLOUR_FACTORS)),
  decimal: v.optional(v.object({ places: v.pipe(whole, v.maxValue(MAX_PLACES)), base: v.number() })),
});

type Packing = v.InferOutput<typeof packingSchema>;

const wordScratch = createScratch();
const byteScratch = createScratch();
/** For the sections of three coordinates. */
const planeScratches = Array.from({ length: 6 }, createScratch);

function wordsOf(values: Column['values']): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

/** Adds the column's sections: two for 64-bit values, their low and high words, and otherwise one. */
function encodeColumn(column: Column, sections: Uint8Array[]): Packing {
  const { values } = column;
  // A literal that starts with a spread gets a new hidden class each time, which a run of tiny frames feels.
  const packing = Object.assign(layoutOf(column), { count: values.length });
  function addSection(whole: NumberArray): void {
    const planes = planeScratches[sections.length]?.(Uint8Array, whole.byteLength);
    // Labels have no order, so their differences would only be more varied than they are.
    sections.push(toPlanes(whole, column.kind !== 'text', planes));
  }
  const decimals = values instanceof Float64Array ? toDecimals(values) : undefined;
  if (decimals) {
    addSection(wordsOf(decimals.steps));
    return Object.assign(packing, { decimal: { places: decimals.places, base: decimals.base } });
  }
  if (values.BYTES_PER_ELEMENT === 8) {
    const pairs = wordsOf(values);
    const half = wordScratch(Int32Array, values.length);
    for (const side of [0, 1]) {
      for (let at = 0; at < half.length; at++) half[at] = pairs[at * 2 + side];
      addSection(half);
    }
  } else addSection(values.BYTES_PER_ELEMENT === 4 ? wordsOf(values) : (values as NumberArray));
  return packing;
}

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

/** Packs columns without loss into one blob that gzips well. */
export function encodeColumns(columns: readonly Column[]): Uint8Array<ArrayBuffer> {
  const sections: Uint8Array[] = [];
  const packings = columns.map((column) => encodeColumn(column, sections));
  return seal(packings, sections);
}

/** The bytes that give these values when multiplied, if there are such. They serve until the next call. */
function toBytes(values: Uint16Array, times: number): Uint8Array | undefined {
  const bytes = byteScratch(Uint8Array, values.length);
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if ((value >> 8) * times !== value) return undefined;
    bytes[at] = value >> 8;
  }
  return bytes;
}

/** As `encodeColumns`, but a chunk of one value takes only a header, and 8-bit colour in 16 bits takes 8. */
export function encodeBriefly(columns: readonly Column[]): Uint8Array<ArrayBuffer> {
  const [column] = columns;
  if (columns.length > 1 || column.kind === 'bigint') return encodeColumns(columns);
  const { values } = column;
  const layout = { ...layoutOf(column), count: values.length };
  if (isUniform(values)) return seal([{ ...layout, same: values[0] }], [], CHUNK_VERSION);
  for (const times of COLOUR_FACTORS) {
    const bytes = column.kind === 'number' && values instanceof Uint16Array && toBytes(values, times);
    if (!bytes) continue;
    const sections: Uint8Array[] = [];
    encodeColumn({ kind: 'number', values: bytes }, sections);
    return seal([{ ...layout, times }], sections, CHUNK_VERSION);
  }
  return encodeColumns(columns);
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
