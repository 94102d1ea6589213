import type { Scalar } from '../binary/records.ts';
import { quote } from '../format-error.ts';

import type { HeaderLines } from '../text/header-lines.ts';

export interface PlyProperty {
  name: string;
  type: Scalar;
  /** Present for a list: the type of its length. */
  lengthType?: Scalar;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  format: string;
  elements: PlyElement[];
}

const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];

const TYPES = new Map(
  Object.entries({
    i1: 'char int8',
    u1: 'uchar uint8',
    i2: 'short int16',
    u2: 'ushort uint16',
    i4: 'int int32',
    u4: 'uint uint32',
    i8: 'int64',
    u8: 'uint64',
    f4: 'float float32',
    f8: 'double float64',
  }).flatMap(([type, names]) => names.split(' ').map((name) => [name, type as Scalar])),
);

export async function readPlyHeader(header: HeaderLines): Promise<PlyHeader> {
  const typeOf = (name = ''): Scalar => {
    const type = TYPES.get(name.toLowerCase());
    if (!type) throw header.fail(`${quote(name)} is not a PLY type`);
    return type;
  };
  const elements: PlyElement[] = [];
  let format = '';
  for (;;) {
    const [first = '', ...rest] = await header.read();
    const keyword = first.toLowerCase();
    if (keyword === 'end_header') break;
    if (keyword === 'format') format = rest[0]?.toLowerCase() ?? '';
    else if (keyword === 'element') {
      if (!/^\d+$/.test(rest[1]))
        throw header.fail(`the element's count is ${quote(rest[1] ?? '')}, not a whole number`);
      elements.push({ name: rest[0].toLowerCase(), count: Number(rest[1]), properties: [] });
    } else if (keyword === 'property') {
      const element = elements.at(-1);
      if (!element) throw header.fail('a property comes before any element');
      element.properties.push(
        rest[0] === 'list'
          ? { name: rest.slice(3).join(' '), type: typeOf(rest[2]), lengthType: typeOf(rest[1]) }
          : { name: rest.slice(1).join(' '), type: typeOf(rest[0]) },
      );
    }
  }
  if (!FORMATS.includes(format))
    throw header.fail(`the format is ${quote(format)}, not one of ${FORMATS.join(', ')}`);
  return { format, elements };
}
