import type { Description } from './description.ts';
import type { Column, Frame } from './frame.ts';
import { hilbertOrder } from './hilbert.ts';
import { areUnique, createIdFinder, type IdFinder } from './id-finder.ts';
import { CHUNK_BALLS, levelOrder } from './levels.ts';
import { medianStep } from './summary.ts';

/** How much further apart neighbours in the order may drift before a large frame is sorted afresh. */
const MAX_DRIFT = 4;

/** The order in which a frame's balls are stored. */
export interface Arrangement {
  /** The frame's row for each stored ball. */
  order: Uint32Array;
  spacing: number;
  /** The frame's ids, if they are unique. */
  ids?: Column;
}

/** The earlier order in this frame's rows, if it has just the same balls. */
function carryOver(earlier: Arrangement, count: number, find: IdFinder | undefined): Uint32Array | undefined {
  if (earlier.order.length !== count || !earlier.ids !== !find) return undefined;
  if (!earlier.ids || !find) return earlier.order;
  const rows = find(earlier.ids);
  const order = new Uint32Array(count);
  let moved = false;
  for (let at = 0; at < count; at++) {
    const row = rows[earlier.order[at]];
    if (row < 0) return undefined;
    order[at] = row;
    moved ||= row !== earlier.order[at];
  }
  return moved ? order : earlier.order;
}

export function idColumnOf({ columns }: Frame, { roles }: Description): Column | undefined {
  return roles.id === undefined ? undefined : columns.get(roles.id);
}

/**
 * Puts a frame in spatial order. It keeps the order of the frame before while it can, since columns that
 * do not change then give the same chunks, and are stored and fetched once.
 */
export function arrange(
  frame: Frame,
  description: Description,
  earlier?: Arrangement,
  coarsestStride?: number,
): Arrangement {
  const { scale } = description;
  const idColumn = idColumnOf(frame, description);
  const count = frame.x.length;
  const sameIds = earlier !== undefined && idColumn === earlier.ids && count === earlier.order.length;
  const find = idColumn && createIdFinder(idColumn);
  const ids = sameIds || (idColumn && areUnique(idColumn, find)) ? idColumn : undefined;
  const order = sameIds ? earlier.order : earlier && carryOver(earlier, count, ids && find);
  if (
    earlier &&
    order &&
    (count <= CHUNK_BALLS || medianStep(frame, order, scale) <= earlier.spacing * MAX_DRIFT)
  ) {
    return { order, spacing: earlier.spacing, ids };
  }
  const alongCurve = hilbertOrder(frame, scale);
  return {
    order: levelOrder(alongCurve, coarsestStride),
    spacing: medianStep(frame, alongCurve, scale),
    ids,
  };
}

export function renumberBonds(bonds: Uint32Array, order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let at = 0; at < order.length; at++) places[order[at]] = at;
  return bonds.map((row) => places[row]);
}
