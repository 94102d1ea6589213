import { allInOrder } from '../async/time-slices.ts';
import { joinGroups } from '../chemistry/join-groups.ts';
import { placeWhole } from '../chemistry/periodic/whole.ts';
import { columnValue, countUp, joinColumns, pickRows } from '../data/columns.ts';
import { IDS } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { Recent } from '../data/recent.ts';
import { naturalOrder } from '../data/summary.ts';
import { loadField } from '../query/data-source.ts';
import { matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { markedBalls } from '../query/masks.ts';
import type { Predicate } from '../query/predicate.ts';

/** The indices of some of a frame's balls in the order of their ids, which is the same in every frame. */
export type Group = Uint32Array;

/** Each row's place when they are sorted. */
function ranksOf(ids: Column): Uint32Array {
  const order = countUp(ids.values.length);
  if (ids.kind === 'number') order.sort((a, b) => ids.values[a] - ids.values[b]);
  else order.sort((a, b) => naturalOrder(String(columnValue(ids, a)), String(columnValue(ids, b))));
  const ranks = new Uint32Array(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  return ranks;
}

/** Finds a predicate's balls frame after frame. Where the columns that it reads have not changed, nothing is read. */
export function followGroup(predicate: Predicate): (scope: QueryScope) => Promise<Group> {
  const known = new Recent<string, Promise<Group>>(2);
  return (scope) => {
    const { source, frame } = scope;
    const matches = matchPredicate(predicate, scope);
    const masks = frame.chunks.map((_, chunk) => matches.mask(chunk));
    async function find(): Promise<Group> {
      const found = await allInOrder(masks.length, async (chunk) => {
        const balls = markedBalls(await masks[chunk].load());
        if (balls.length === 0) return [];
        return [{ chunk, balls, ids: pickRows(await loadField(source, frame, IDS, chunk), balls) }];
      });
      const ranks = ranksOf(joinColumns(found.flat().map(({ ids }) => ids)));
      const group = new Uint32Array(ranks.length);
      let next = 0;
      for (const { chunk, balls } of found.flat())
        for (const ball of balls) group[ranks[next++]] = frame.chunks[chunk].first + ball;
      return group;
    }
    return known.load(String(masks.map((mask, chunk) => mask.key + frame.ids(chunk).key)), find);
  };
}

/** Each group's places, as x, y and z in turn and as they are measured. */
export async function placeGroups(scope: QueryScope, groups: readonly Group[]): Promise<Float64Array[]> {
  return joinGroups(await placeWhole(scope, groups, { once: true }), scope.frame.cell);
}
