import { columnValue, textColumn } from '../balls/columns.ts';
import type { BallId, Column } from '../balls/frame.ts';
import { indexIds } from '../balls/id-index.ts';
import { numbersOf } from '../style/fields.ts';

/** For each id of `probe`, its first row among the ids that the finder was made for, or -1. */
export type IdFinder = (probe: Column) => Int32Array;

/** Whole numbers get a table with a slot each while it would be no more than this many times too large. */
const SPARSEST = 8;
const SMALL_TABLE = 2 ** 20;

export function idColumn(ids: readonly BallId[]): Column {
  if (ids.every((id) => typeof id === 'number')) return { kind: 'number', values: Float64Array.from(ids) };
  return textColumn(ids.length, (at) => String(ids[at]));
}

function asFloats(column: Column): Float64Array {
  const numbers = numbersOf(column);
  return numbers instanceof Float64Array ? numbers : new Float64Array(numbers);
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
  const values = column.kind === 'bigint' ? column.values : asFloats(column);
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

/** An id matches its own digits as text, since ids that mix large and small integers are kept as text. */
function createGeneralFinder(ids: Column): IdFinder {
  const index = indexIds(ids);
  const asOurs = (id: BallId): BallId => {
    if (ids.kind === 'text') return String(id);
    const number = Number(id);
    return String(number) === id && (ids.kind === 'number' || Number.isSafeInteger(number)) ? number : id;
  };
  return (probe) => {
    const rows = new Int32Array(probe.values.length);
    for (let ball = 0; ball < rows.length; ball++) rows[ball] = index.rowOf(asOurs(columnValue(probe, ball)));
    return rows;
  };
}

export function createIdFinder(ids: Column): IdFinder {
  let alike: IdFinder | undefined;
  let general: IdFinder | undefined;
  return (probe) => {
    const sameIntegers = probe.kind === 'bigint' && probe.values.constructor === ids.values.constructor;
    if (sameIntegers || (probe.kind === 'number' && ids.kind === 'number')) {
      alike ??= (sameIntegers ? undefined : createTableFinder(ids)) ?? createWordFinder(ids);
      return alike(probe);
    }
    general ??= createGeneralFinder(ids);
    return general(probe);
  };
}
