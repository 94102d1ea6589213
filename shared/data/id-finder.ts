import { arrayLike, columnValue, textColumn } from './columns.ts';
import type { BallId, Column, TextColumn } from './frame.ts';

/** For each id of `probe`, its first row among the ids that the finder was made for, or -1. */
export type IdFinder = (probe: Column) => Int32Array;

/** Whole numbers get a table with a slot each while it would be no more than this many times too large. */
const SPARSEST = 8;
const SMALL_TABLE = 2 ** 20;

export function idColumn(ids: readonly BallId[]): Column {
  if (ids.every((id) => typeof id === 'number')) return { kind: 'number', values: Float64Array.from(ids) };
  return textColumn(ids.length, (at) => String(ids[at]));
}

function asFloats({ values }: Column): Float64Array {
  return values instanceof Float64Array ? values : new Float64Array(values as ArrayLike<number>);
}

/** The usual case: ids that count up, with few gaps. */
function createTableFinder(column: Column): IdFinder | undefined {
  const ids = asFloats(column);
  let least = Infinity;
  let most = -Infinity;
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (Math.floor(id) !== id) return undefined;
    if (id < least) least = id;
    if (id > most) most = id;
  }
  const span = Math.max(0, most - least + 1);
  if (!(span <= Math.max(SMALL_TABLE, SPARSEST * ids.length))) return undefined;
  const table = new Int32Array(span).fill(-1);
  for (let row = ids.length - 1; row >= 0; row--) table[(ids[row] - least) | 0] = row;
  return (probe) => findInTable(table, least, asFloats(probe));
}

function findInTable(table: Int32Array, least: number, probe: Float64Array): Int32Array {
  const rows = new Int32Array(probe.length);
  for (let ball = 0; ball < probe.length; ball++) {
    const slot = probe[ball] - least;
    rows[ball] = (slot | 0) === slot && slot >= 0 && slot < table.length ? table[slot | 0] : -1;
  }
  return rows;
}

/** Each id as two 32-bit words, which compare without making a bigint or a boxed number of any. */
function asWords(column: Column): Int32Array {
  // Adding zero turns −0 into 0.
  const values = column.kind === 'bigint' ? column.values : asFloats(column).map((id) => id + 0);
  return new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
}

/** Where an id is, or would go, in an open hash table whose slots hold two words and a row counted from 1. */
function slotOf(slots: Int32Array, shift: number, low: number, high: number): number {
  const mixed = Math.imul(low, 0x85ebca6b) ^ high;
  let slot = 3 * (Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> shift);
  while (slots[slot + 2] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high))
    slot = slot + 3 === slots.length ? 0 : slot + 3;
  return slot;
}

/** Scattered numbers and 64-bit integers. */
function createWordFinder(column: Column): IdFinder {
  const words = asWords(column);
  const shift = Math.clz32(Math.max(2, column.values.length * 1.5));
  const slots = new Int32Array(3 * 2 ** (32 - shift));
  for (let row = column.values.length - 1; row >= 0; row--) {
    const slot = slotOf(slots, shift, words[2 * row], words[2 * row + 1]);
    slots[slot] = words[2 * row];
    slots[slot + 1] = words[2 * row + 1];
    slots[slot + 2] = row + 1;
  }
  return (probe) => {
    const wanted = asWords(probe);
    const rows = new Int32Array(probe.values.length);
    for (let ball = 0; ball < rows.length; ball++)
      rows[ball] = slots[slotOf(slots, shift, wanted[2 * ball], wanted[2 * ball + 1]) + 2] - 1;
    return rows;
  };
}

function hashOf(text: string): number {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
}

/** An open hash table, since a Map is slower, larger and stops at 16.7M entries. A slot is a hash and a row from 1. */
function createTextFinder({ values, labels }: TextColumn): (probe: TextColumn) => Int32Array {
  const shift = Math.clz32(Math.max(2, values.length * 1.5));
  const slots = new Int32Array(2 * 2 ** (32 - shift));
  function slotFor(text: string, hash: number): number {
    let slot = 2 * (hash >>> shift);
    while (slots[slot + 1] !== 0 && (slots[slot] !== hash || labels[values[slots[slot + 1] - 1]] !== text))
      slot = (slot + 2) & (slots.length - 1);
    return slot;
  }
  for (let row = values.length - 1; row >= 0; row--) {
    const hash = hashOf(labels[values[row]]);
    const slot = slotFor(labels[values[row]], hash);
    slots[slot] = hash;
    slots[slot + 1] = row + 1;
  }
  return (probe) => {
    const rows = new Int32Array(probe.values.length);
    for (let ball = 0; ball < rows.length; ball++) {
      const text = probe.labels[probe.values[ball]];
      rows[ball] = slots[slotFor(text, hashOf(text)) + 1] - 1;
    }
    return rows;
  };
}

/** For probes of the same kind as the ids. */
function createAlikeFinder(ids: Column): IdFinder {
  if (ids.kind === 'text') return createTextFinder(ids) as IdFinder;
  return (ids.kind === 'number' ? createTableFinder(ids) : undefined) ?? createWordFinder(ids);
}

/** An id matches its own digits as text, since ids that mix large and small integers are kept as text. */
function createUnlikeFinder(ids: Column, like: Column): IdFinder {
  const textAt = (row: number): string => String(columnValue(ids, row));
  if (like.kind === 'text') return createAlikeFinder(textColumn(ids.values.length, textAt));
  const values =
    like.kind === 'number' ? new Float64Array(ids.values.length) : arrayLike(like.values, ids.values.length);
  const rows: number[] = [];
  for (let row = 0; row < ids.values.length; row++) {
    const text = textAt(row);
    if (like.kind === 'number') values[rows.length] = Number(text);
    else if (/^-?\d+$/.test(text)) values[rows.length] = BigInt(text);
    if (String(values[rows.length]) === text) rows.push(row);
  }
  const find = createAlikeFinder({ kind: like.kind, values: values.subarray(0, rows.length) } as Column);
  return (probe) => find(probe).map((row) => (row < 0 ? row : rows[row]));
}

export function createIdFinder(ids: Column): IdFinder {
  const sortOf = ({ kind, values }: Column): string => (kind === 'bigint' ? values.constructor.name : kind);
  const finders = new Map<string, IdFinder>();
  return (probe) => {
    const sort = sortOf(probe);
    const find =
      finders.get(sort) ?? (sort === sortOf(ids) ? createAlikeFinder(ids) : createUnlikeFinder(ids, probe));
    finders.set(sort, find);
    return find(probe);
  };
}

/** Whether every row has an id that no other has. */
export function areUnique(ids: Column, find = createIdFinder(ids)): boolean {
  // No text is among the labels twice, so their numbers tell as much as they do.
  if (ids.kind === 'text') return areUnique({ kind: 'number', values: ids.values });
  const firstRows = find(ids);
  for (let row = 0; row < firstRows.length; row++) {
    if (firstRows[row] !== row || (ids.kind === 'number' && !Number.isFinite(ids.values[row]))) return false;
  }
  return true;
}
