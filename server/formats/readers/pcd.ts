import type { Column } from '#shared/data/frame';
import { type Batch, batchesOf } from '../batches.ts';
import { expandLzf } from '../binary/lzf.ts';
import { FieldReader, isScalar, type RecordField, readRecords, sizeOf } from '../binary/records.ts';
import { quote } from '../format-error.ts';
import { distinctNames, numbersOf } from '../frames/assemble.ts';
import { fieldAxes, parsedFrameOf } from '../frames/named-fields.ts';
import { Input } from '../input/input.ts';
import { rangesOf } from '../input/ranges.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { HeaderLines } from '../text/header-lines.ts';
import { Lines } from '../text/lines.ts';
import { readRows, rowFields } from '../text/rows.ts';

/** One value of a point. A field of several values is a group. */
interface PcdField extends RecordField {
  groupOffset: number;
  groupBytes: number;
}

interface PcdHeader {
  count: number;
  /** Without the padding, which is named `_`. */
  fields: PcdField[];
  stride: number;
  encoding: string;
}

export function resemblesPcd(lines: readonly string[]): boolean {
  return lines.some((line, index) => /^(FIELDS|COLUMNS) /.test(line) && /^SIZE /.test(lines[index + 1]));
}

/** The Point Cloud Library's format, as text, binary or compressed. */
export async function* readPcd(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const header = new HeaderLines(input);
  const layout = await readHeader(header);
  const { count, fields, stride, encoding } = layout;
  const names = fields.map(({ name }) => name);
  const axes = fieldAxes(input, header, names, options);
  const lines = new Lines(input, header.number);
  const expanded = new Input(input.name, expand(input, layout));
  /** Compressed data goes field by field, not point by point. */
  async function readCompressed(batch: Batch): Promise<Map<string, Column>> {
    const ranges = await rangesOf(expanded, options);
    const columns = new Map<string, Column>();
    let group: Uint8Array = new Uint8Array();
    for (const field of fields) {
      const { name, offset, groupOffset, groupBytes } = field;
      if (offset === groupOffset)
        group = await ranges.read(groupOffset * count + groupBytes * batch.first, groupBytes * batch.count);
      const reader = new FieldReader({ ...field, offset: offset - groupOffset }, batch.count);
      reader.copy(group, groupBytes, 0, batch.count);
      columns.set(name, reader.finish());
    }
    return columns;
  }
  function read(batch: Batch): Promise<Map<string, Column>> {
    if (encoding === 'ascii') return readRows(lines, batch, rowFields(lines, names, axes));
    if (encoding === 'binary') return readRecords(input, batch, fields, stride);
    if (encoding === 'binary_compressed') return readCompressed(batch);
    throw header.fail(`the data is ${quote(encoding)}, not ascii, binary or binary_compressed`);
  }
  const packed = fields.find(
    ({ name, type }) => /^rgba?$/i.test(name) && sizeOf(type) === 4 && !axes.includes(name),
  );
  try {
    for (const batch of batchesOf(header, count, fields.length, options)) {
      const columns = await read(batch);
      if (packed) unpackColours(columns, packed);
      yield { ...parsedFrameOf(columns, axes, 'scan'), unfinished: batch.unfinished };
    }
  } finally {
    await expanded.close();
  }
}

async function readHeader(header: HeaderLines): Promise<PcdHeader> {
  const entries = new Map<string, string[]>();
  while (!entries.has('DATA')) {
    const [key = '', ...values] = await header.read();
    entries.set(key.toUpperCase(), values);
  }
  const number = (key: string): number =>
    Number(entries.get(key)?.[0] ?? (key === 'HEIGHT' ? 1 : Number.NaN));
  const count = entries.has('POINTS') ? number('POINTS') : number('WIDTH') * number('HEIGHT');
  const fields: PcdField[] = [];
  let stride = 0;
  for (const [index, name] of (entries.get('FIELDS') ?? entries.get('COLUMNS') ?? []).entries()) {
    const entry = (key: string, otherwise: string): string => entries.get(key)?.[index] ?? otherwise;
    const type = (entry('TYPE', 'F') + entry('SIZE', '4')).toLowerCase();
    const values = Number(entry('COUNT', '1'));
    if (!isScalar(type) || !Number.isInteger(values) || values < 0)
      throw header.fail(`the field ${quote(name)} has no valid type, size and count`);
    checkSize(header, 0, fields.length + values);
    const group = { type, groupOffset: stride, groupBytes: values * sizeOf(type) };
    for (let part = 0; part < values && name !== '_'; part++) {
      fields.push({
        ...group,
        name: values > 1 ? `${name} ${part}` : name,
        offset: stride + part * sizeOf(type),
      });
    }
    stride += group.groupBytes;
  }
  const names = distinctNames(fields.map(({ name }) => name));
  return {
    count,
    fields: fields.map((field, index) => ({ ...field, name: names[index] })),
    stride,
    encoding: entries.get('DATA')?.[0]?.toLowerCase() ?? '',
  };
}

async function* expand(input: Input, { count, stride }: PcdHeader): AsyncGenerator<Uint8Array> {
  const sizes = await input.take(8, 'the compressed data');
  const length = sizes.readUInt32LE(4);
  if (length !== count * stride || sizes.readUInt32LE() > length * 2 + 64) {
    throw input.fail(
      `the compressed data is said to hold ${length} bytes, but the points need ${count * stride}`,
    );
  }
  yield* expandLzf(input, sizes.readUInt32LE(), length);
}

/** The colour is a pattern of bits, even where it is printed as a decimal fraction. */
function unpackColours(columns: Map<string, Column>, { name, type }: RecordField): void {
  const values = numbersOf(columns.get(name) as Column);
  const bits = new Uint32Array((type === 'f4' ? new Float32Array(values) : new Uint32Array(values)).buffer);
  columns.delete(name);
  for (const [index, channel] of ['red', 'green', 'blue'].entries()) {
    const levels = new Uint8Array(bits.length);
    for (let row = 0; row < bits.length; row++) levels[row] = bits[row] >>> (16 - 8 * index);
    columns.set(channel, { kind: 'number', values: levels });
  }
}
