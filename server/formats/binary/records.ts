import type { Column } from '#shared/data/frame';
import { asBatch, type Batch } from '../batches.ts';
import { NumberList } from '../columns/number-list.ts';
import type { Input } from '../input/input.ts';
import { checkSize, grouped } from '../limits.ts';

const ARRAYS = {
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
  i8: BigInt64Array,
  u8: BigUint64Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** Signed, unsigned or floating, and the size in bytes. */
export type Scalar = keyof typeof ARRAYS;

export interface RecordField {
  name: string;
  type: Scalar;
  offset: number;
  bigEndian?: boolean;
}

export function isScalar(type: string): type is Scalar {
  return Object.hasOwn(ARRAYS, type);
}

export function sizeOf(type: Scalar): number {
  return ARRAYS[type].BYTES_PER_ELEMENT;
}

/** Gathers one field of fixed-size records. It copies bits, so one loop for each size serves every type. */
export class FieldReader {
  readonly #field: RecordField;
  readonly #buffer: ArrayBuffer;

  constructor(field: RecordField, count: number) {
    this.#field = field;
    this.#buffer = new ArrayBuffer(count * sizeOf(field.type));
  }

  /** Copies the field from `count` records of `stride` bytes, as the rows from `first` on. */
  copy(records: Uint8Array, stride: number, first: number, count: number): void {
    if (count === 0) return;
    const { type, offset, bigEndian = false } = this.#field;
    const view = new DataView(records.buffer, records.byteOffset + offset, records.length - offset);
    const size = sizeOf(type);
    const at = first * size;
    if (size === 1) copy8(view, stride, new Uint8Array(this.#buffer, at, count));
    else if (size === 2) copy16(view, stride, !bigEndian, new Uint16Array(this.#buffer, at, count));
    else if (size === 4) copy32(view, stride, !bigEndian, new Int32Array(this.#buffer, at, count));
    else copy64(view, stride, !bigEndian, new Int32Array(this.#buffer, at, count * 2));
  }

  finish(): Column {
    const values = new ARRAYS[this.#field.type](this.#buffer);
    if (values instanceof BigInt64Array || values instanceof BigUint64Array) return wholeColumn(values);
    return { kind: 'number', values };
  }
}

/** Reads records of `stride` bytes. They come from `input` unless `take` gives them, some at a time. */
export async function readRecords(
  input: Input,
  rows: Batch | number,
  fields: readonly RecordField[],
  stride: number,
  take = (most: number): Promise<Buffer> => takeRecords(input, stride, most),
): Promise<Map<string, Column>> {
  const { first, count, total } = asBatch(rows);
  checkSize(input, count, fields.length);
  const readers = fields.map((field) => new FieldReader(field, count));
  for (let row = 0; row < count; ) {
    const records = await take(count - row);
    const arrived = records.length / stride;
    if (arrived === 0)
      throw input.cutOff(`the file ends after ${grouped(first + row)} of ${grouped(total)} points`);
    for (const reader of readers) reader.copy(records, stride, row, arrived);
    row += arrived;
  }
  return new Map(fields.map(({ name }, index) => [name, readers[index].finish()]));
}

/** Takes few enough records to stay in the cache while each field passes over them. */
export async function takeRecords(input: Input, stride: number, most: number): Promise<Buffer> {
  if (input.bytes.length < stride) {
    // Only the record that lies across two pieces of the stream is copied.
    const start = input.advance(stride);
    const wanted = stride - start.length;
    return (await input.fill(wanted)) ? Buffer.concat([start, input.advance(wanted)]) : Buffer.alloc(0);
  }
  return input.advance(
    stride * Math.min(most, Math.floor(input.bytes.length / stride), Math.ceil(2 ** 17 / stride)),
  );
}

/** 64-bit integers are usually small, and plain numbers can be coloured by. */
function wholeColumn(values: BigInt64Array | BigUint64Array): Column {
  const numbers = new NumberList();
  for (const value of values) {
    if (!Number.isSafeInteger(Number(value))) return { kind: 'bigint', values };
    numbers.push(Number(value));
  }
  return { kind: 'number', values: numbers.narrowest() };
}

function copy8(view: DataView, stride: number, values: Uint8Array): void {
  for (let row = 0, at = 0, { length } = values; row < length; row++, at += stride)
    values[row] = view.getUint8(at);
}

function copy16(view: DataView, stride: number, littleEndian: boolean, values: Uint16Array): void {
  for (let row = 0, at = 0, { length } = values; row < length; row++, at += stride)
    values[row] = view.getUint16(at, littleEndian);
}

function copy32(view: DataView, stride: number, littleEndian: boolean, values: Int32Array): void {
  for (let row = 0, at = 0, { length } = values; row < length; row++, at += stride)
    values[row] = view.getInt32(at, littleEndian);
}

function copy64(view: DataView, stride: number, littleEndian: boolean, halves: Int32Array): void {
  const low = littleEndian ? 0 : 4;
  for (let half = 0, offset = 0, { length } = halves; half < length; half += 2, offset += stride) {
    halves[half] = view.getInt32(offset + low, littleEndian);
    halves[half + 1] = view.getInt32(offset + 4 - low, littleEndian);
  }
}
