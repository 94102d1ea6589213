import { Readable } from 'node:stream';
import { pickRows } from '#shared/data/columns';
import type { Column } from '#shared/data/frame';
import { type Batch, batchesOf } from '../batches.ts';
import { readRecords, takeRecords } from '../binary/records.ts';
import { TextBuilder } from '../columns/text-builder.ts';
import { CutOff, list } from '../format-error.ts';
import { type Axes, distinctNames, numbersOf } from '../frames/assemble.ts';
import { nameBareColumns } from '../frames/bare-columns.ts';
import { fieldAxes, parsedFrameOf } from '../frames/named-fields.ts';
import { Input } from '../input/input.ts';
import { rangesOf } from '../input/ranges.ts';
import { checkSize, grouped } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { decodeText } from '../text/characters.ts';
import { type NpyField, type NpyHeader, readNpyHeader } from './npy-header.ts';

/** Three rows of more values than this are x, y and z, not three points. */
const WIDEST_THREE_POINTS = 10;

interface Extent {
  frames: number;
  count: number;
  /** Items in a row. */
  width: number;
  /** Whether the file goes column by column. */
  byColumn: boolean;
}

/** NumPy arrays: N×2 or wider, frames×N×3, and structured ones. */
export async function* readNpy(input: Input, options: ReadOptions): AsyncGenerator<ParsedFrame> {
  const header = await readNpyHeader(input);
  const extent = extentOf(input, header);
  checkSize(input, 0, extent.width * header.fields.length);
  if (extent.count === 0 || extent.frames === 0) return;
  let names = header.structured ? header.fields.map(({ name }) => name) : undefined;
  let axes: Axes | undefined = names && fieldAxes(input, input, names, options);
  for await (const { columns, unfinished } of readColumns(input, header, extent, options)) {
    if (!names) {
      names = distinctNames(
        nameBareColumns(columns.map((column) => [...numbersOf(column).subarray(0, 300)])),
      );
      if (names.length > 3 && !options.columns)
        input.notices.add(`Took the array's columns as ${list(names)}.`);
    }
    axes ??= fieldAxes(input, input, names, options);
    const named = new Map(names.map((name, index) => [name, columns[index]]));
    const parsed = parsedFrameOf(named, axes, extent.frames > 1 ? 'particles' : 'scan');
    parsed.description.axisChoices = names.filter((_, index) => columns[index].kind === 'number');
    yield { ...parsed, unfinished };
  }
}

function extentOf(input: Input, { shape, structured, fortranOrder }: NpyHeader): Extent {
  const lengths = structured ? [...shape, 1] : shape;
  const [width = 0, count = 1, frames = 1] = lengths.toReversed();
  if (!structured && lengths.length === 2 && count === 3 && (width > WIDEST_THREE_POINTS || width < 2)) {
    input.notices.add("Took the array's three rows as x, y and z.");
    return { frames, count: width, width: count, byColumn: !fortranOrder };
  }
  if (lengths.length > 3 || (!structured && (width < 2 || (lengths.length === 1 && width > 3)))) {
    throw input.fail(`the array's shape is (${shape.slice(0, 8).join(', ')}), not N×2, N×3 or frames×N×3`);
  }
  return { frames, count, width, byColumn: fortranOrder };
}

async function* readColumns(
  input: Input,
  { fields, itemBytes }: NpyHeader,
  { frames, count, width, byColumn }: Extent,
  options: ReadOptions,
): AsyncGenerator<{ columns: Column[]; unfinished?: boolean }> {
  if (!byColumn) {
    const row = Array.from({ length: width }, (_, item) =>
      fields.map((field) => ({ ...field, offset: field.offset + item * itemBytes })),
    );
    for (let frame = 0; frame < frames; frame++) {
      for (const batch of batchesOf(input, count, width * fields.length, frames > 1 ? {} : options))
        yield {
          columns: await readItems(input, batch, row.flat(), width * itemBytes),
          unfinished: batch.unfinished,
        };
    }
    return;
  }
  if (frames === 1) {
    const start = input.offset;
    for (const batch of batchesOf(input, count, width * fields.length, options)) {
      const { size, read } = await rangesOf(input, options);
      if (size < start + width * count * itemBytes)
        throw new CutOff(input.name, `offset ${size}`, `the file ends inside its ${grouped(count)} points`);
      const columns: Column[] = [];
      for (let item = 0; item < width; item++) {
        const bytes = await read(start + (item * count + batch.first) * itemBytes, batch.count * itemBytes);
        columns.push(
          ...(await readItems(new Input(input.name, Readable.from([bytes])), batch, fields, itemBytes)),
        );
      }
      yield { columns, unfinished: batch.unfinished };
    }
    return;
  }
  // In Fortran's order the frames are interleaved, so none is whole before the file's end.
  checkSize(input, frames * count, width * fields.length);
  const whole: Column[] = [];
  for (let item = 0; item < width; item++)
    whole.push(...(await readItems(input, frames * count, fields, itemBytes)));
  for (let frame = 0; frame < frames; frame++) {
    const rows = new Uint32Array(count).map((_, row) => row * frames + frame);
    yield { columns: whole.map((column) => pickRows(column, rows)) };
  }
}

async function readItems(
  input: Input,
  rows: Batch | number,
  fields: readonly NpyField[],
  stride: number,
): Promise<Column[]> {
  const texts = fields.map(({ special }) => (special && special !== 'half' ? new TextBuilder() : undefined));
  const numbered = fields.map((field, index) => ({ ...field, name: String(index) }));
  const columns = await readRecords(input, rows, numbered, stride, async (most) => {
    const records = await takeRecords(input, stride, most);
    for (const [index, builder] of texts.entries()) {
      for (let at = 0; builder && at < records.length; at += stride)
        builder.addText(textAt(records, at, fields[index]));
    }
    return records;
  });
  return [...columns.values()].map((column, index) =>
    fields[index].special === 'half'
      ? { kind: 'number', values: Float32Array.from(numbersOf(column), halfValue) }
      : (texts[index]?.finish() ?? column),
  );
}

function textAt(records: Buffer, at: number, { offset, bytes, special, bigEndian }: NpyField): string {
  if (special === 'bytes') return decodeText(records, at + offset, at + offset + bytes).split('\0')[0];
  let text = '';
  for (let next = at + offset; next < at + offset + bytes; next += 4) {
    const code = bigEndian ? records.readUInt32BE(next) : records.readUInt32LE(next);
    if (code === 0) break;
    text += String.fromCodePoint(code > 0x10ffff ? 0xfffd : code);
  }
  return text;
}

/** IEEE 754 binary16. */
function halfValue(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const size =
    exponent === 31
      ? Number.NaN
      : exponent === 0
        ? fraction * 2 ** -14
        : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}
