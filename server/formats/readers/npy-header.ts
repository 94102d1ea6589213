import { isScalar, type RecordField } from '../binary/records.ts';
import { quote } from '../format-error.ts';
import { distinctNames } from '../frames/assemble.ts';
import type { Input } from '../input/input.ts';
import { checkSize, MAX_HEADER_BYTES } from '../limits.ts';

export interface NpyField extends RecordField {
  /** For the types that are read as others and then converted. */
  special?: 'half' | 'bytes' | 'unicode';
  bytes: number;
}

export interface NpyHeader {
  shape: number[];
  fortranOrder: boolean;
  structured: boolean;
  /** The fields of one item: just one, unless the array is structured. */
  fields: NpyField[];
  itemBytes: number;
}

const SPECIAL_TYPES = new Map(Object.entries({ f2: 'half', S: 'bytes', U: 'unicode' } as const));

/** Reads the header of NumPy's format, versions 1 to 3. */
export async function readNpyHeader(input: Input): Promise<NpyHeader> {
  const version = (await input.take(8, 'its header'))[6];
  const lengthBytes = version === 1 ? 2 : 4;
  const length = (await input.take(lengthBytes, 'its header')).readUIntLE(0, lengthBytes);
  if (length > MAX_HEADER_BYTES) throw input.fail('the header is over the limit of 1 MiB');
  const { descr, shape, fortran_order } = parseLiteral(
    (await input.take(length, 'its header')).toString(version < 3 ? 'latin1' : 'utf8'),
  );
  if (!isShape(shape)) throw input.fail('the header is damaged');
  const header: NpyHeader = {
    shape,
    fortranOrder: fortran_order === true,
    structured: Array.isArray(descr),
    fields: [],
    itemBytes: 0,
  };
  addFields(input, header, '', descr, 0);
  const names = distinctNames(header.fields.map(({ name }) => name));
  return { ...header, fields: header.fields.map((field, index) => ({ ...field, name: names[index] })) };
}

function isShape(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((length) => Number.isInteger(length) && length >= 0);
}

/** The header is a Python dictionary, which is JSON but for its quotes, tuples and capitals. */
function parseLiteral(text: string): Record<string, unknown> {
  const spellings: Record<string, string> = { '(': '[', ')': ']', True: 'true', False: 'false' };
  const json = text.replace(
    /u?'([^']*)'|"([^"]*)"|[()]|True|False|(?<=\d)L|,(?=\s*[)\]}])/g,
    (token, single, double) =>
      (single ?? double) === undefined ? (spellings[token] ?? '') : JSON.stringify(single ?? double),
  );
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}

function addFields(input: Input, header: NpyHeader, name: string, type: unknown, depth: number): void {
  if (Array.isArray(type) && type.length > 0 && depth < 8) {
    for (const entry of type) {
      const [title, inner, shape = []] = Array.isArray(entry) ? entry : [];
      if (!isShape(shape) || shape.includes(0)) throw input.fail('the header is damaged');
      const parts = shape.reduce((product, length) => product * length, 1);
      for (let part = 0; part < parts; part++) {
        const path = [name, [title].flat().at(-1), shape.length > 0 ? String(part) : ''];
        addFields(input, header, path.filter(Boolean).join(' '), inner, depth + 1);
      }
    }
    return;
  }
  const [, order, letter, digits] = /^([<>|=]?)([a-zA-Z])(\d*)/.exec(String(type)) ?? [];
  const bytes = Number(digits) * (letter === 'U' ? 4 : 1);
  const special = SPECIAL_TYPES.get(letter === 'f' ? `f${bytes}` : letter);
  // Dates and durations are counts.
  const scalar =
    special === 'half'
      ? 'u2'
      : special || letter === 'b'
        ? 'u1'
        : `${/m/i.test(letter) ? 'i' : letter}${bytes}`;
  if (letter === 'O') throw input.fail('the array holds Python objects; save it as numbers');
  if (bytes > 0 && isScalar(scalar)) {
    header.fields.push({
      name,
      type: scalar,
      offset: header.itemBytes,
      bigEndian: order === '>',
      special,
      bytes,
    });
  } else if (!(bytes > 0) || !header.structured)
    throw input.fail(`the type ${quote(String(type))} is not one of real numbers`);
  header.itemBytes += bytes;
  checkSize(input, 0, header.fields.length);
  if (header.itemBytes > MAX_HEADER_BYTES)
    throw input.fail('one item of the array is over the limit of 1 MiB');
}
