import { joinColumns, pickRows } from '../balls/columns.ts';
import type { Column } from '../balls/frame.ts';
import { createIdFinder } from './id-finder.ts';

/** The ids that are not among `unwanted`. */
export function idsWithout(ids: Column, unwanted: Column): Column {
  const found = createIdFinder(unwanted)(ids);
  const rows = new Uint32Array(found.length);
  let count = 0;
  for (let row = 0; row < found.length; row++) if (found[row] < 0) rows[count++] = row;
  return pickRows(ids, rows.subarray(0, count));
}

/** Each id of either column, once. */
export function uniteIds(ids: Column, more: Column): Column {
  return joinColumns([ids, idsWithout(more, ids)]);
}

/** Takes the given ids out if they are in, and else puts them in. */
export function toggleIds(ids: Column, given: Column): Column {
  const rest = idsWithout(ids, given);
  return rest.values.length < ids.values.length ? rest : joinColumns([ids, given]);
}
