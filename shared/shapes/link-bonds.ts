import { inTurn, inTurns } from '../async/time-slices.ts';
import { createUnwrap, isPeriodic } from '../chemistry/cell.ts';
import { findBonds, isIonic } from '../chemistry/find-bonds.ts';
import { guessWalls } from '../chemistry/guess-walls.ts';
import { bondColours, inBatches, type ShapeMembers, type StickLinks } from './shape.ts';

/** The file's bonds, less those that reach through a periodic wall to the far side of the box. */
function bondsWithinCell(pairs: Uint32Array, { positions, cell, has }: ShapeMembers): Uint32Array {
  const isAtomic = has('element') || has('atomName');
  const stepAt = (bond: number, axis: number): number =>
    positions[3 * pairs[2 * bond] + axis] - positions[3 * pairs[2 * bond + 1] + axis];
  const unwrap =
    !isPeriodic(cell) && isAtomic ? guessWalls(positions, pairs.length / 2, stepAt) : createUnwrap(cell);
  const step = new Float64Array(3);
  const kept = new Uint32Array(pairs.length);
  let filled = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    for (let axis = 0; axis < 3; axis++)
      step[axis] = positions[3 * pairs[at] + axis] - positions[3 * pairs[at + 1] + axis];
    if (unwrap(step)) continue;
    kept[filled++] = pairs[at];
    kept[filled++] = pairs[at + 1];
  }
  return kept.subarray(0, filled);
}

/** Both lists of pairs, with those in both once. */
function uniteBonds(listed: Uint32Array, found: Uint32Array, count: number): Uint32Array {
  const pairKey = (pairs: Uint32Array, at: number): number =>
    Math.min(pairs[at], pairs[at + 1]) * count + Math.max(pairs[at], pairs[at + 1]);
  const isListed = new Uint8Array(count);
  const keys = new Set<number>();
  for (let at = 0; at < listed.length; at += 2) {
    keys.add(pairKey(listed, at));
    isListed[listed[at]] = isListed[listed[at + 1]] = 1;
  }
  const joined = new Uint32Array(listed.length + found.length);
  joined.set(listed);
  let filled = listed.length;
  for (let at = 0; at < found.length; at += 2) {
    if (isListed[found[at]] && keys.has(pairKey(found, at))) continue;
    joined[filled++] = found[at];
    joined[filled++] = found[at + 1];
  }
  return joined.subarray(0, filled);
}

export function bondEnds(pairs: Uint32Array, positions: Float32Array): Float32Array {
  const ends = new Float32Array(3 * pairs.length);
  for (let end = 0; end < pairs.length; end++) {
    const from = 3 * pairs[end];
    ends[3 * end] = positions[from];
    ends[3 * end + 1] = positions[from + 1];
    ends[3 * end + 2] = positions[from + 2];
  }
  return ends;
}

export async function linkBonds(members: ShapeMembers): Promise<StickLinks[]> {
  const { positions, onFace } = members;
  const listed = await members.listedBonds();
  let pairs = listed ? await inTurn(() => bondsWithinCell(listed, members)) : new Uint32Array();
  // Files of residues list only their unusual bonds. Any other file that lists bonds lists them all.
  const listsAll = listed !== undefined && !members.has('atomName');
  const elements = listsAll ? undefined : await members.column('element');
  if (elements) {
    const alternateLocations = await members.column('alternateLocation');
    const ionic = isIonic(members.scope.frame, members.scope.source.dataset.description);
    const found = await inTurns(findBonds({ positions, elements, alternateLocations, ionic, onFace }));
    pairs = pairs.length > 0 ? await inTurn(() => uniteBonds(pairs, found, positions.length / 3)) : found;
  }
  const { singles, multiple } = members.scope.frame.bondOrders
    ? await (await import('./bond-orders.ts')).splitByOrder(pairs, members)
    : { singles: pairs, multiple: [] };
  return [
    ...inBatches(singles).map(
      (own): StickLinks => ({
        ends: (places) => bondEnds(own, places),
        colours: (balls) => bondColours(own, balls),
      }),
    ),
    ...multiple,
  ];
}
