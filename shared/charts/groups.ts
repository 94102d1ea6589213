import { LRUCache } from 'lru-cache';
import { allInOrder } from '../async/time-slices.ts';
import { createUnwrap } from '../chemistry/cell.ts';
import { centreOf } from '../chemistry/superpose.ts';
import { columnValue, countUp, joinColumns, pickRows } from '../data/columns.ts';
import { IDS } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { naturalOrder } from '../data/summary.ts';
import { mapAxes } from '../projection/vector.ts';
import { loadField } from '../query/data-source.ts';
import { matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { markedBalls } from '../query/masks.ts';
import type { Predicate } from '../query/predicate.ts';

/** Some of a frame's balls in the order of their ids, which is the same in every frame. */
export interface Group {
  count: number;
  /** For each chunk that has some: their places in it, and in the group. */
  parts: { chunk: number; balls: Uint32Array; slots: Uint32Array }[];
}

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
  const known = new LRUCache<string, Promise<Group>>({ max: 2 });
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
      let count = 0;
      const parts = found.flat().map(({ chunk, balls }) => {
        count += balls.length;
        return { chunk, balls, slots: ranks.subarray(count - balls.length, count) };
      });
      return { count, parts };
    }
    const key = String(masks.map((mask, chunk) => mask.key + frame.ids(chunk).key));
    const group = known.get(key) ?? find();
    known.set(key, group);
    return group;
  };
}

/**
 * Each group's places, as x, y and z in turn. In a periodic cell each ball takes the image nearest to the one before,
 * from group to group too. Only the chunks that hold them are read, and past the cache, since a series reads each once.
 */
export async function placeGroups(
  { frame, signal }: QueryScope,
  groups: readonly Group[],
): Promise<Float64Array[]> {
  const places = groups.map(({ count }) => new Float64Array(3 * count));
  const chunks = [...new Set(groups.flatMap(({ parts }) => parts.map(({ chunk }) => chunk)))];
  await allInOrder(chunks.length, async (at) => {
    const { x, y, z } = await frame.positions(chunks[at]).load(signal);
    for (const [group, { parts }] of groups.entries()) {
      const { balls = [], slots = [] } = parts.find(({ chunk }) => chunk === chunks[at]) ?? {};
      for (let member = 0; member < balls.length; member++) {
        places[group][3 * slots[member]] = x[balls[member]];
        places[group][3 * slots[member] + 1] = y[balls[member]];
        places[group][3 * slots[member] + 2] = z[balls[member]];
      }
    }
  });
  const [unwrap, step] = [createUnwrap(frame.cell), new Float64Array(3)];
  for (const [group, own] of places.entries()) {
    for (let at = 3; at < own.length; at += 3) {
      for (let axis = 0; axis < 3; axis++) step[axis] = own[at + axis] - own[at - 3 + axis];
      if (unwrap(step)) for (let axis = 0; axis < 3; axis++) own[at + axis] = own[at - 3 + axis] + step[axis];
    }
    if (group === 0) continue;
    const [from, to] = [centreOf(places[group - 1]), centreOf(own)];
    step.set(mapAxes((axis) => to[axis] - from[axis]));
    if (unwrap(step))
      for (let at = 0; at < own.length; at++) own[at] += from[at % 3] + step[at % 3] - to[at % 3];
  }
  return places;
}
