import { bisectLeft } from 'd3-array';
import { joinValues } from '../data/columns.ts';

/** A table with a slot for each row is quicker than a sort, unless it is this many times longer than what it orders. */
const SPARSEST = 32;

/** Gives the slots that a table of these rows needs. Few rows of very many are first changed into their ranks. */
export function rankRows(lists: readonly Uint32Array[], rowCount: number): number {
  const count = lists.reduce((sum, { length }) => sum + length, 0);
  if (rowCount <= SPARSEST * count) return rowCount;
  const sorted = joinValues(lists).sort();
  for (const rows of lists) for (let at = 0; at < rows.length; at++) rows[at] = bisectLeft(sorted, rows[at]);
  return count;
}
