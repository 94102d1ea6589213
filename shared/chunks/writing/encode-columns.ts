import { isUniform } from '../../data/columns.ts';
import type { Column, NumberArray } from '../../data/frame.ts';
import { COLOUR_FACTORS, type Packing } from '../codec.ts';
import { layoutOf } from '../column-layout.ts';
import { CHUNK_VERSION } from '../container.ts';
import { createScratch } from '../scratch.ts';
import { seal } from './seal.ts';
import { toDecimals } from './to-decimals.ts';
import { toPlanes } from './to-planes.ts';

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
