import { columnValue, textColumn } from '../balls/columns.ts';
import type { BallId, Column, NumberArray } from '../balls/frame.ts';
import { indexIds } from '../balls/id-index.ts';

/** For each id of `probe`, its first row among the ids that the finder was made for, or -1. */
export type IdFinder = (probe: Column) => Int32Array;

/** Whole numbers get a table with a slot each while it would be no more than this many times too large. */
const SPARSEST = 8;
const SMALL_TABLE = 2 ** 20;

export function idColumn(ids: readonly BallId[]): Column {
  if (ids.every((id) => typeof id === 'number')) return { kind: 'number', values: Float64Array.from(ids) };
  return textColumn(ids.length, (at) => String(ids[at]));
}

function createTableFinder(ids: NumberArray): ((probe: NumberArray) => Int32Array) | undefined {
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (!Number.isSafeInteger(id)) return undefined;
    if (id < least) least = id;
    if (id > most) most = id;
  }
  const span = Math.max(0, most - least + 1);
  if (span > Math.max(SMALL_TABLE, SPARSEST * ids.length)) return undefined;
  const table = new Int32Array(span).fill(-1);
  for (let row = ids.length - 1; row >= 0; row--) table[(ids[row] - least) | 0] = row;
  return (probe) => {
    const rows = new Int32Array(probe.length);
    for (let ball = 0; ball < probe.length; ball++) {
      const slot = probe[ball] - least;
      rows[ball] = slot >>> 0 === slot && slot < span ? table[slot >>> 0] : -1;
    }
    return rows;
  };
}

/** An id matches its own digits as text, since ids that mix large and small integers are kept as text. */
export function createIdFinder(ids: Column): IdFinder {
  const findInTable = ids.kind === 'number' ? createTableFinder(ids.values) : undefined;
  let index: ReturnType<typeof indexIds> | undefined;
  const asOurs = (id: BallId): BallId => {
    if (ids.kind === 'text') return String(id);
    const number = Number(id);
    return String(number) === id && (ids.kind === 'number' || Number.isSafeInteger(number)) ? number : id;
  };
  return (probe) => {
    if (findInTable && probe.kind === 'number') return findInTable(probe.values);
    index ??= indexIds(ids);
    const rows = new Int32Array(probe.values.length);
    for (let ball = 0; ball < rows.length; ball++) rows[ball] = index.rowOf(asOurs(columnValue(probe, ball)));
    return rows;
  };
}
