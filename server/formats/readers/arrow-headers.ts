// flechette believes the length of any list in a header, and would fill the memory over a damaged one.
import { MAX_BALLS } from '../limits.ts';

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
/** A file ends with its footer's length and `ARROW1`. */
const TAIL_BYTES = 10;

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

/** Gives where the next message starts, or nothing at the end mark. */
function checkMessage(file: Buffer, start: number): number | undefined {
  const from = start + (file.readInt32LE(start) === -1 ? 8 : 4);
  const length = file.readUInt32LE(from - 4);
  if (length === 0) return undefined;
  const head = file.subarray(from, from + length);
  const [type, content, body] = [1, 2, 3].map((field) => fieldAt(head, follow(head, 0), field));
  checkLists(head, { 2: { table: CONTENTS[type ? head[type] : 0] ?? {} }, 4: METADATA });
  if (type && content && head[type] === DICTIONARY) checkDictionary(head, follow(head, content));
  return from + length + (body ? Math.max(0, Number(head.readBigInt64LE(body))) : 0);
}

export function checkStream(stream: Buffer): void {
  for (let at: number | undefined = 0; at !== undefined && at < stream.length; )
    at = checkMessage(stream, at);
}

/** Checks a file's headers, and gives where the footer's entries for its dictionaries and then its records lie. */
export function checkedBlocks(file: Buffer): number[] {
  const start = file.length - TAIL_BYTES - file.readUInt32LE(file.length - TAIL_BYTES);
  if (start < 0) throw new Error('its footer is longer than the file');
  const footer = file.subarray(start);
  checkLists(footer, FOOTER);
  const entries = [2, 3].flatMap((field) => {
    const at = fieldAt(footer, follow(footer, 0), field);
    return at === undefined ? [] : entriesOf(file, start + follow(footer, at), BLOCK_BYTES);
  });
  for (const entry of entries) checkMessage(file, Number(file.readBigInt64LE(entry)));
  return entries;
}
