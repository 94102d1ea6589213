import { columnValue } from './columns.ts';
import type { BallId, Column } from './frame.ts';

export interface IdIndex {
  /** Whether every row has an id that no other has. */
  unique: boolean;
  /** The first row with this id, or -1. */
  rowOf(id: BallId): number;
}

const asFloat = new Float64Array(1);
const asWords = new Int32Array(asFloat.buffer);

function hashOf(id: BallId): number {
  let hash = 0;
  if (typeof id === 'number') {
    asFloat[0] = id + 0; // Adding zero turns −0 into 0.
    hash = Math.imul(asWords[0], 0x85ebca6b) ^ asWords[1];
  } else {
    for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  }
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
}

/** Finds rows by id. An open hash table, since a Map is slower, larger and stops at 16.7M entries. */
export function indexIds(ids: Column): IdIndex {
  const count = ids.values.length;
  const shift = Math.clz32(Math.max(2, count * 1.5));
  const mask = -1 >>> shift;
  const rowsFromOne = new Uint32Array(mask + 1);

  function slotOf(id: BallId): number {
    let slot = hashOf(id) >>> shift;
    while (rowsFromOne[slot] !== 0 && columnValue(ids, rowsFromOne[slot] - 1) !== id)
      slot = (slot + 1) & mask;
    return slot;
  }

  let unique = true;
  for (let row = 0; row < count; row++) {
    const id = columnValue(ids, row);
    const slot = typeof id === 'number' && !Number.isFinite(id) ? -1 : slotOf(id);
    if (slot >= 0 && rowsFromOne[slot] === 0) rowsFromOne[slot] = row + 1;
    else unique = false;
  }
  return { unique, rowOf: (id) => rowsFromOne[slotOf(id)] - 1 };
}
