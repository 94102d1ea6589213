import * as v from 'valibot';
import { AROMATIC, type Column, type Coordinates } from '../data/frame.ts';
import { corrupt } from './container.ts';

export const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};

type ArrayType = keyof typeof ARRAY_TYPES;

const typeNames = Object.keys(ARRAY_TYPES) as ArrayType[];

/** All that a header says of a column, apart from how its values are packed. */
export const layoutSchema = v.object({
  type: v.picklist(typeNames),
  // Checked in place, since `v.array` would make an object for each of a million ids.
  labels: v.optional(
    v.custom<string[]>(
      (labels) => Array.isArray(labels) && labels.every((label) => typeof label === 'string'),
    ),
  ),
});

export type Layout = v.InferOutput<typeof layoutSchema>;

export function layoutOf(column: Column): Layout {
  const type = typeNames.find((name) => column.values instanceof ARRAY_TYPES[name]);
  if (!type) throw new TypeError(`A column holds ${column.values.constructor.name}, expected a typed array.`);
  return column.kind === 'text' ? { type, labels: column.labels } : { type };
}

/** Views aligned bytes as a column's values. */
export function viewValues({ type }: Layout, bytes: ArrayBufferView): Column['values'] {
  const Values = ARRAY_TYPES[type];
  const length = bytes.byteLength / Values.BYTES_PER_ELEMENT;
  if (!Number.isInteger(length)) throw corrupt(`${bytes.byteLength} bytes are not whole ${type} values`);
  return new Values(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}

export function toColumn({ labels }: Layout, values: Column['values']): Column {
  if (values instanceof BigInt64Array || values instanceof BigUint64Array) return { kind: 'bigint', values };
  if (!labels) return { kind: 'number', values };
  if (!(values instanceof Uint8Array || values instanceof Uint16Array || values instanceof Uint32Array)) {
    throw corrupt('a text column is not indexed by whole numbers');
  }
  for (let at = 0; at < values.length; at++) {
    if (values[at] >= labels.length)
      throw corrupt(`a text column names label ${values[at]} of ${labels.length}`);
  }
  return { kind: 'text', values, labels };
}

export function toCoordinates(column: Column | undefined): Coordinates {
  const values = column?.values;
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  throw corrupt('coordinates are not floating-point numbers');
}

export function toBonds(column: Column | undefined, ballCount: number): Uint32Array {
  const ends = column?.values;
  if (ends instanceof Uint32Array && ends.length % 2 === 0 && ends.every((end) => end < ballCount))
    return ends;
  throw corrupt('bonds do not join pairs of its balls');
}

export function toBondOrders(column: Column | undefined): Uint8Array {
  const orders = column?.values;
  if (orders instanceof Uint8Array && orders.every((order) => order >= 1 && order <= AROMATIC)) return orders;
  throw corrupt(`bond orders are not from 1 to ${AROMATIC}`);
}
