// flechette believes the length of any list in a header, and would fill the memory over a damaged one.
import { MAX_BALLS } from '../../limits.ts';

/** What a FlatBuffers table leads to, by the number of the field: another table, or a list of tables or of values. */
type Shape = Record<number, { table: Shape } | { tables: Shape } | { valueBytes: number; counts?: true }>;

const METADATA = { tables: {} };
const FIELD: Shape = { 6: METADATA };
FIELD[5] = { tables: FIELD };
const SCHEMA: Shape = { 1: { tables: FIELD }, 2: METADATA };
/** Its last list counts the buffers of each column of views. */
const RECORDS: Shape = { 1: { valueBytes: 16 }, 2: { valueBytes: 16 }, 4: { valueBytes: 8, counts: true } };
const BLOCK_BYTES = 24;
const BLOCKS = { valueBytes: BLOCK_BYTES };
const FOOTER: Shape = { 1: { table: SCHEMA }, 2: BLOCKS, 3: BLOCKS, 4: METADATA };
/** A message's content, by its type. */
const CONTENTS: Shape[] = [{}, SCHEMA, { 1: { table: RECORDS } }, RECORDS];
const DICTIONARY = 2;
const UNION = 14;

function follow(bytes: Buffer, at: number): number {
  return at + bytes.readUInt32LE(at);
}

/** Where a table's field lies, if it is there. */
function fieldAt(bytes: Buffer, table: number, field: number): number | undefined {
  const places = table - bytes.readInt32LE(table);
  const entry = 4 + 2 * field;
  const place = entry < bytes.readInt16LE(places) ? bytes.readInt16LE(places + entry) : 0;
  return place === 0 ? undefined : table + place;
}

function entriesOf(bytes: Buffer, list: number, entryBytes: number): number[] {
  const count = bytes.readUInt32LE(list);
  if (list + 4 + count * entryBytes > bytes.length) throw new Error('a header lists more than it holds');
  return Array.from({ length: count }, (_, entry) => list + 4 + entry * entryBytes);
}

function checkLists(bytes: Buffer, root: Shape): void {
  const waiting: [number, Shape][] = [[follow(bytes, 0), root]];
  for (const [table, given] of waiting) {
    if (waiting.length > bytes.length) throw new Error('a header holds itself');
    const type = given === FIELD && fieldAt(bytes, table, 2);
    const shape: Shape =
      type && bytes[type] === UNION ? { ...given, 3: { table: { 1: { valueBytes: 4 } } } } : given;
    for (const [field, part] of Object.entries(shape)) {
      const at = fieldAt(bytes, table, Number(field));
      if (at === undefined) continue;
      const target = follow(bytes, at);
      if ('table' in part) waiting.push([target, part.table]);
      else if ('valueBytes' in part) {
        const entries = entriesOf(bytes, target, part.valueBytes);
        if (part.counts && entries.some((entry) => bytes.readBigUInt64LE(entry) > bytes.length))
          throw new Error('a header counts more buffers than it holds');
      } else
        for (const entry of entriesOf(bytes, target, 4)) waiting.push([follow(bytes, entry), part.tables]);
    }
  }
}

/** A dictionary is decoded at once, to the length of its first node. Its batch states that length too. */
function checkDictionary(head: Buffer, dictionary: number): void {
  const records = follow(head, fieldAt(head, dictionary, 1) ?? 0);
  const [length, nodes] = [0, 1].map((field) => fieldAt(head, records, field));
  const stated = length ? head.readBigInt64LE(length) : 0n;
  if (!nodes || head.readBigInt64LE(follow(head, nodes) + 4) !== stated || stated > MAX_BALLS)
    throw new Error('a dictionary has a wrong length');
}

/** What a message's header says of it. */
export interface Head {
  isRecords: boolean;
  rows: number;
  /** Of a schema. */
  columnCount: number;
  bodyBytes: number;
}

export function checkedHead(head: Buffer): Head {
  const [typeAt, contentAt, body] = [1, 2, 3].map((field) => fieldAt(head, follow(head, 0), field));
  const type = typeAt && contentAt ? head[typeAt] : 0;
  checkLists(head, { 2: { table: CONTENTS[type] ?? {} }, 4: METADATA });
  const content = contentAt ? follow(head, contentAt) : 0;
  if (type === DICTIONARY) checkDictionary(head, content);
  const count = (at?: number | false): number => (at ? Math.max(0, Number(head.readBigInt64LE(at))) : 0);
  const fields = CONTENTS[type] === SCHEMA && fieldAt(head, content, 1);
  return {
    isRecords: CONTENTS[type] === RECORDS,
    rows: count(CONTENTS[type] === RECORDS && fieldAt(head, content, 0)),
    columnCount: fields ? head.readUInt32LE(follow(head, fields)) : 0,
    bodyBytes: count(body),
  };
}

/** A message's header up to the offset of its content, which is a schema: the root, the places of the fields, and those. */
const SCHEMA_HEAD = Buffer.from(
  '10000000 0a000c00 08000a00 04000000 0c000000 00000000 00000100 00000000'.replaceAll(' ', ''),
  'hex',
);
const [CONTENT_AT, VERSION_AT] = [20, 24];

/**
 * A file's footer as the header of a schema's message, since Polars starts its files with none that can be read, and
 * where the other messages start. Dictionaries come first, which in the file they need not.
 */
export function checkedFooter(footer: Buffer): { schema: Buffer; starts: number[] } {
  checkLists(footer, FOOTER);
  const [version, table, ...lists] = [0, 1, 2, 3].map((field) => fieldAt(footer, follow(footer, 0), field));
  if (!table) throw new Error('its footer has no schema');
  const schema = Buffer.concat([SCHEMA_HEAD, footer]);
  schema.writeUInt32LE(SCHEMA_HEAD.length + follow(footer, table) - CONTENT_AT, CONTENT_AT);
  schema.writeInt16LE(version ? footer.readInt16LE(version) : 0, VERSION_AT);
  const entries = lists.flatMap((at) => (at ? entriesOf(footer, follow(footer, at), BLOCK_BYTES) : []));
  return { schema, starts: entries.map((entry) => Number(footer.readBigInt64LE(entry))) };
}
