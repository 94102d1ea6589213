import type { Column, NumberArray } from '#shared/data/frame';
import { isGeographic } from '#shared/data/lengths';
import { batchesOf } from '../../batches.ts';
import { readRecords } from '../../binary/records.ts';
import { numbersOf, XYZ } from '../../frames/assemble.ts';
import { parsedFrameOf } from '../../frames/named-fields.ts';
import type { Input } from '../../input/input.ts';
import { rangesOf } from '../../input/ranges.ts';
import type { ParsedFrame, ReadOptions } from '../../reader.ts';
import { readLasHeader } from './header.ts';
import { openLazPoints } from './laz.ts';
import { readLasUnits } from './units.ts';

/** A column that shares its byte with others: the byte's field, the lowest bit and the number of bits. */
type BitField = [name: string, field: string, lowest: number, bits: number];

const OLD_BITS: BitField[] = [
  ['return number', 'returns', 0, 3],
  ['number of returns', 'returns', 3, 3],
  ['synthetic', 'classification', 5, 1],
  ['key point', 'classification', 6, 1],
  ['withheld', 'classification', 7, 1],
  ['classification', 'classification', 0, 5],
];
const NEW_BITS: BitField[] = [
  ['return number', 'returns', 0, 4],
  ['number of returns', 'returns', 4, 4],
  ['synthetic', 'flags', 0, 1],
  ['key point', 'flags', 1, 1],
  ['withheld', 'flags', 2, 1],
  ['overlap', 'flags', 3, 1],
  ['scanner channel', 'flags', 4, 2],
];

/** Where the header has the point format, whose two highest bits say that the points are compressed. */
const FORMAT_AT = 104;

/** LAS and LAZ, in the file's own units. */
export async function* readLas(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const header = await readLasHeader(input);
  if (options.asTile && isGeographic(await readLasUnits(input, header.bytes))) input.keep?.();
  const ranges = header.bytes[FORMAT_AT] > 63 ? await rangesOf(input, options) : undefined;
  const units = await readLasUnits(input, header.bytes);
  const { count, fields, stride, format } = header;
  const take = ranges && count > 0 ? await openLazPoints(input, ranges, header, options) : undefined;
  const [x, y, z] = fields.map(({ scale = 1 }) => Math.abs(scale));
  const bitFields = format < 6 ? OLD_BITS : NEW_BITS;
  let blank = bitFields.flatMap(([name, , , bits]) => (bits > 2 ? [] : name));
  for (const batch of batchesOf(input, count, fields.length, options)) {
    const columns = await readRecords(input, batch, fields, stride, take);
    const valuesOf = (name: string): NumberArray => numbersOf(columns.get(name) as Column);
    for (const { name, scale, shift } of fields) {
      if (scale === undefined && shift === undefined) continue;
      columns.set(name, { kind: 'number', values: scaled(valuesOf(name), scale ?? 1, shift ?? 0) });
    }
    for (const [name, field, lowest, bits] of bitFields)
      columns.set(name, { kind: 'number', values: bitsOf(valuesOf(field) as Uint8Array, lowest, bits) });
    const zeros = Buffer.alloc(batch.count);
    blank = blank.filter((name) => zeros.equals(valuesOf(name) as Uint8Array));
    columns.delete('returns');
    if (format >= 6) columns.delete('flags');
    const { frame, description } = parsedFrameOf(columns, XYZ, 'scan');
    yield {
      frame,
      description: { ...description, ...units, steps: [x, y, z] },
      unfinished: batch.unfinished,
      blank,
    };
  }
}

function bitsOf(bytes: Uint8Array, lowest: number, bits: number): Uint8Array {
  const values = new Uint8Array(bytes.length);
  // Four at a time.
  const [from, to] = [bytes, values].map(({ buffer }) => new Int32Array(buffer, 0, bytes.length >> 2));
  const mask = ((1 << bits) - 1) * 0x01010101;
  for (let word = 0; word < from.length; word++) to[word] = (from[word] >>> lowest) & mask;
  for (let row = 4 * from.length; row < bytes.length; row++) values[row] = (bytes[row] >> lowest) & mask;
  return values;
}

/** Decimal scales are applied in whole numbers, so that 0.01 gives 12.34 and not 12.340000000000002. */
function scaled(stored: NumberArray, scale: number, shift: number): Float64Array {
  const isWhole = (value: number, power: number): boolean => Math.round(value * power) / power === value;
  const power = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].find(
    (power) => isWhole(scale, power) && isWhole(shift, power),
  );
  const [times, plus] = power ? [Math.round(scale * power), Math.round(shift * power)] : [scale, shift];
  return rescale(new Float64Array(stored), times, plus, power ?? 1);
}

function rescale(values: Float64Array, times: number, plus: number, power: number): Float64Array {
  for (let row = 0, { length } = values; row < length; row++)
    values[row] = (values[row] * times + plus) / power;
  return values;
}
