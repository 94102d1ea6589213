import { type RecordField, type Scalar, sizeOf } from '../../binary/records.ts';
import { distinctNames } from '../../frames/assemble.ts';
import type { Input } from '../../input/input.ts';
import { MAX_LINE_BYTES } from '../../limits.ts';
import { decodeText } from '../../text/characters.ts';

export interface LasField extends RecordField {
  /** The true value is the stored one times `scale`, plus `shift`. */
  scale?: number;
  shift?: number;
}

export interface LasHeader {
  /** Everything before the points. */
  bytes: Buffer;
  count: number;
  format: number;
  stride: number;
  fields: LasField[];
}

type RecordFields = [name: string, type: Scalar, scale?: number][];

const START: RecordFields = [
  ['x', 'i4'],
  ['y', 'i4'],
  ['z', 'i4'],
  ['intensity', 'u2'],
  ['returns', 'u1'],
];
const OLD: RecordFields = [
  ...START,
  ['classification', 'u1'],
  ['scan angle', 'i1'],
  ['user data', 'u1'],
  ['point source', 'u2'],
];
const TIME: RecordFields = [['GPS time', 'f8']];
const NEW: RecordFields = [
  ...START,
  ['flags', 'u1'],
  ['classification', 'u1'],
  ['user data', 'u1'],
  ['scan angle', 'i2', 0.006],
  ['point source', 'u2'],
  ...TIME,
];
const COLOUR: RecordFields = [
  ['red', 'u2'],
  ['green', 'u2'],
  ['blue', 'u2'],
];
const INFRARED: RecordFields = [['near infrared', 'u2']];

/** The point formats 0 to 10. */
const FORMATS: RecordFields[][] = [
  [OLD],
  [OLD, TIME],
  [OLD, COLOUR],
  [OLD, TIME, COLOUR],
  [OLD, TIME],
  [OLD, TIME, COLOUR],
  [NEW],
  [NEW, COLOUR],
  [NEW, COLOUR, INFRARED],
  [NEW],
  [NEW, COLOUR, INFRARED],
];
export const WAVEFORM_FORMATS = [4, 5, 9, 10];
const WAVEFORM_BYTES = 29;
const EXTRA_TYPES: Scalar[] = ['u1', 'i1', 'u2', 'i2', 'u4', 'i4', 'u8', 'i8', 'f4', 'f8'];
const SHORTEST_HEADER = 227;

/** Reads everything before the points, by the ASPRS specifications 1.0 to 1.4. */
export async function readLasHeader(input: Input): Promise<LasHeader> {
  if (!(await input.fill(SHORTEST_HEADER))) throw input.cutOff('the file ends inside its header');
  const pointsAt = input.bytes.readUInt32LE(96);
  if (pointsAt < SHORTEST_HEADER || pointsAt > MAX_LINE_BYTES)
    throw input.fail(`the points cannot start at offset ${pointsAt}`);
  const bytes = await input.take(pointsAt, 'its header');
  const format = bytes[104] & 63;
  if (!FORMATS[format]) throw input.fail(`the point format is ${format}, not one from 0 to 10`);
  const hasLongCount = bytes[25] >= 4 && pointsAt >= 255;
  const count = (hasLongCount && Number(bytes.readBigUInt64LE(247))) || bytes.readUInt32LE(107);

  const fields: LasField[] = [];
  let offset = 0;
  for (const [name, type, scale] of FORMATS[format].flat()) {
    const axis = fields.length;
    const scaling =
      axis < 3
        ? { scale: bytes.readDoubleLE(131 + 8 * axis), shift: bytes.readDoubleLE(155 + 8 * axis) }
        : { scale };
    fields.push({ name, type, offset, ...scaling });
    offset += sizeOf(type);
  }
  if (fields.slice(0, 3).some(({ scale }) => scale === 0))
    throw input.fail('the header scales a coordinate by 0');
  const stride = bytes.readUInt16LE(105);
  if (stride < offset)
    throw input.fail(`points of format ${format} need ${offset} bytes, and the header gives them ${stride}`);
  const extras = extraFields(bytes, offset + (WAVEFORM_FORMATS.includes(format) ? WAVEFORM_BYTES : 0));
  fields.push(...extras.filter((field) => field.offset + sizeOf(field.type) <= stride));
  const names = distinctNames(fields.map(({ name }) => name));
  return {
    bytes,
    count,
    format,
    stride,
    fields: fields.map((field, index) => ({ ...field, name: names[index] })),
  };
}

/** The least and greatest x and y that the header states. */
export function boundsOf(header: Buffer): Record<'west' | 'east' | 'south' | 'north', number> {
  const [east, west, north, south] = [179, 187, 195, 203].map((at) => header.readDoubleLE(at));
  return { west, east, south, north };
}

/** The contents of a variable-length record. */
export function findRecord(header: Buffer, user: string, id: number): Buffer | undefined {
  for (
    let at = header.readUInt16LE(94), left = header.readUInt32LE(100);
    left > 0 && at + 54 <= header.length;
    left--
  ) {
    const end = at + 54 + header.readUInt16LE(at + 20);
    if (textAt(header, at + 2, 16) === user && header.readUInt16LE(at + 18) === id)
      return header.subarray(at + 54, end);
    at = end;
  }
  return undefined;
}

function textAt(bytes: Buffer, start: number, length: number): string {
  return decodeText(bytes, start, start + length)
    .split('\0')[0]
    .trim();
}

/** The attributes that a file adds to each point. */
function extraFields(header: Buffer, start: number): LasField[] {
  const record = findRecord(header, 'LASF_Spec', 4) ?? Buffer.alloc(0);
  const fields: LasField[] = [];
  for (let at = 0, offset = start; at + 192 <= record.length && record[at + 2] <= 30; at += 192) {
    const [code, options] = record.subarray(at + 2, at + 4);
    // Type 0 is a number of bytes with no stated meaning.
    if (code === 0) offset += options;
    const parts = Math.ceil(code / 10);
    for (let part = 0; part < parts; part++) {
      const type = EXTRA_TYPES[(code - 1) % 10];
      fields.push({
        name: textAt(record, at + 4, 32) + (parts > 1 ? ` ${part}` : ''),
        type,
        offset,
        scale: options & 8 ? record.readDoubleLE(at + 112 + 8 * part) : undefined,
        shift: options & 16 ? record.readDoubleLE(at + 136 + 8 * part) : undefined,
      });
      offset += sizeOf(type);
    }
  }
  return fields;
}
