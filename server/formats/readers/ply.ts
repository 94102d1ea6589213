import type { Column } from '#shared/data/frame';
import { type Batch, batchesOf } from '../batches.ts';
import { type RecordField, readRecords, sizeOf } from '../binary/records.ts';
import { type Axes, distinctNames, numbersOf } from '../frames/assemble.ts';
import { fieldAxes, parsedFrameOf } from '../frames/named-fields.ts';
import type { Input } from '../input/input.ts';
import { MAX_LINE_BYTES } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import type { Fields } from '../text/fields.ts';
import { HeaderLines } from '../text/header-lines.ts';
import { Lines } from '../text/lines.ts';
import { readRows, rowFields } from '../text/rows.ts';
import { type PlyElement, type PlyProperty, readPlyHeader } from './ply-header.ts';

/** The constant spherical harmonic, 1 / (2√π), which scales a Gaussian splat's base colour. */
const BASE_HARMONIC = 0.28209479177387814;

/** Reads the vertices. Faces and lists mean nothing to balls. */
export async function* readPly(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const header = new HeaderLines(input);
  const { format, elements } = await readPlyHeader(header);
  const at = elements.findIndex(({ name }) => name === 'vertex');
  if (at < 0) throw header.fail('the header has no vertex element');
  const names = distinctNames(
    elements[at].properties.filter(({ lengthType }) => !lengthType).map(({ name }) => name),
  );
  const axes = fieldAxes(input, header, names, options);
  const [before, vertex] = [elements.slice(0, at), elements[at]];
  const read =
    format === 'ascii'
      ? await openText(new Lines(input, header.number), before, vertex, names, axes)
      : await openBinary(input, before, vertex, names, format === 'binary_big_endian');
  for (const batch of batchesOf(header, vertex.count, names.length, options)) {
    const columns = await read(batch);
    addSplatColours(columns);
    yield { ...parsedFrameOf(columns, axes, 'scan'), unfinished: batch.unfinished };
  }
}

type ReadBatch = (batch: Batch) => Promise<Map<string, Column>>;

async function openText(
  lines: Lines,
  before: PlyElement[],
  vertex: PlyElement,
  names: string[],
  axes: Axes,
): Promise<ReadBatch> {
  for (const { name, count } of before) {
    for (let row = 0; row < count; row++) {
      if (!(await lines.readFilled())) throw lines.cutOff(`the file ends inside the element ${name}`);
    }
  }
  const hasLists = names.length < vertex.properties.length;
  const prepare = hasLists ? (fields: Fields): void => dropLists(fields, vertex.properties) : undefined;
  return (batch) => readRows(lines, batch, rowFields(lines, names, axes), prepare);
}

function dropLists(fields: Fields, properties: readonly PlyProperty[]): void {
  let kept = 0;
  let field = 0;
  for (const { lengthType } of properties) {
    if (!(field < fields.count)) break;
    if (lengthType) field += Math.abs(Number.parseInt(fields.text(field), 10));
    else {
      fields.starts[kept] = fields.starts[field];
      fields.values[kept] = fields.values[field];
      fields.ends[kept++] = fields.ends[field];
    }
    field++;
  }
  fields.count = kept;
}

async function openBinary(
  input: Input,
  before: PlyElement[],
  vertex: PlyElement,
  names: string[],
  bigEndian: boolean,
): Promise<ReadBatch> {
  for (const element of before) {
    const { name, count, properties } = element;
    if (!properties.some(({ lengthType }) => lengthType)) {
      await input.skip(count * scalarBytes(properties), `the element ${name}`);
    } else
      for (let left = count; left > 0; ) left -= (await takeWithLists(input, element, left, bigEndian)).count;
  }
  const fields: RecordField[] = [];
  let stride = 0;
  for (const { type, lengthType } of vertex.properties) {
    if (lengthType) continue;
    fields.push({ name: names[fields.length], type, offset: stride, bigEndian });
    stride += sizeOf(type);
  }
  const take =
    fields.length < vertex.properties.length
      ? async (most: number): Promise<Buffer> => (await takeWithLists(input, vertex, most, bigEndian)).scalars
      : undefined;
  return (batch) => readRecords(input, batch, fields, stride, take);
}

function scalarBytes(properties: readonly PlyProperty[]): number {
  return properties.reduce((sum, { type, lengthType }) => sum + (lengthType ? 0 : sizeOf(type)), 0);
}

/** Takes from one to `most` records that hold lists, and gives them without the lists. */
async function takeWithLists(
  input: Input,
  { name, properties }: PlyElement,
  most: number,
  bigEndian: boolean,
): Promise<{ count: number; scalars: Buffer }> {
  for (;;) {
    const { bytes } = input;
    const scalars = Buffer.allocUnsafe(bytes.length);
    let count = 0;
    let taken = 0;
    let offset = 0;
    for (let written = 0; count < most; count++, taken = offset) {
      for (const { type, lengthType } of properties) {
        const size = sizeOf(lengthType ?? type);
        if (offset + size <= bytes.length) {
          if (!lengthType) written += bytes.copy(scalars, written, offset, offset + size);
          else
            offset +=
              sizeOf(type) *
              bytes[bigEndian ? 'readUIntBE' : 'readUIntLE'](
                offset + (bigEndian && size > 4 ? 4 : 0),
                Math.min(size, 4),
              );
        }
        offset += size;
      }
      if (offset > bytes.length) break;
    }
    input.advance(taken);
    if (count > 0) return { count, scalars: scalars.subarray(0, count * scalarBytes(properties)) };
    if (offset > MAX_LINE_BYTES)
      throw input.fail(`a list in the element ${name} is over the limit of 16 MiB`);
    if (!(await input.fill(offset))) throw input.cutOff(`the file ends inside the element ${name}`);
  }
}

function addSplatColours(columns: Map<string, Column>): void {
  for (const [channel, name] of ['red', 'green', 'blue'].entries()) {
    const harmonic = columns.get(`f_dc_${channel}`);
    if (!harmonic || columns.has(name)) return;
    const clamped = new Uint8ClampedArray(
      numbersOf(harmonic).map((value) => 255 * (0.5 + BASE_HARMONIC * value)),
    );
    columns.set(name, { kind: 'number', values: new Uint8Array(clamped.buffer) });
  }
}
