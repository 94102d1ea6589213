import { arrayLike, columnValue, joinColumns, joinDistinct, pickRows } from '../data/columns.ts';
import type { Column } from '../data/frame.ts';
import { createIdFinder } from '../data/id-finder.ts';

/** A clicked ball's id comes as a number or text, which would turn a million 64-bit ids into text with it. */
function joinIds(parts: readonly Column[]): Column {
  const wide = parts.find((part) => part.kind === 'bigint');
  if (!wide) return joinDistinct(parts);
  const widen = (part: Column): Column => {
    if (part.kind === 'bigint') return part;
    const ids = Array.from(part.values, (_, row) => String(columnValue(part, row)));
    if (!ids.every((id) => /^-?\d+$/.test(id))) return part;
    const values = arrayLike(wide.values, ids.length);
    values.set(ids.map(BigInt));
    return { kind: 'bigint', values };
  };
  return joinColumns(parts.map(widen));
}

/** The ids that are not among `unwanted`. */
function idsWithout(ids: Column, unwanted: Column): Column {
  const found = createIdFinder(unwanted)(ids);
  const rows = new Uint32Array(found.length);
  let count = 0;
  for (let row = 0; row < found.length; row++) if (found[row] < 0) rows[count++] = row;
  return pickRows(ids, rows.subarray(0, count));
}

/** Each id of either column, once. */
export function uniteIds(ids: Column, more: Column): Column {
  return joinIds([ids, idsWithout(more, ids)]);
}

/** Takes the given ids out if they are in, and else puts them in. */
export function toggleIds(ids: Column, given: Column): Column {
  const rest = idsWithout(ids, given);
  return rest.values.length < ids.values.length ? rest : joinIds([ids, given]);
}
