import { allInOrder, inTurn } from '../../async/time-slices.ts';
import type { Cell } from '../../data/frame.ts';
import { createUnwrap } from '../cell.ts';
import type { JoinedGroup } from '../join-groups.ts';
import type { FrameScope } from './frame-reading.ts';
import { moleculesOf } from './molecules.ts';

/** Moves each ball to the image nearest to its parent, which comes before it in `order`. Says whether any moved. */
export function followBonds(
  places: Float64Array,
  parents: Uint32Array,
  order: ArrayLike<number>,
  cell?: Cell,
): boolean {
  const [unwrap, step] = [createUnwrap(cell), new Float64Array(3)];
  let moved = false;
  for (let next = 0; next < order.length; next++) {
    const at = 3 * order[next];
    const parent = 3 * parents[order[next]];
    for (let axis = 0; axis < 3; axis++) step[axis] = places[at + axis] - places[parent + axis];
    if (!unwrap(step)) continue;
    for (let axis = 0; axis < 3; axis++) places[at + axis] = places[parent + axis] + step[axis];
    moved = true;
  }
  return moved;
}

/** Some balls with every ball on their ways to the roots, each after its parent. */
function withAncestors(balls: readonly number[], parents: Uint32Array): number[] {
  const listed = new Uint8Array(parents.length);
  const order: number[] = [];
  for (const start of balls) {
    const way: number[] = [];
    for (let ball = start; !listed[ball]; ball = parents[ball]) {
      listed[ball] = 1;
      way.push(ball);
    }
    for (const ball of way.reverse()) order.push(ball);
  }
  return order;
}

async function readSome({ source, frame }: FrameScope, balls: readonly number[]): Promise<Float64Array> {
  const places = new Float64Array(3 * frame.count);
  const sorted = Uint32Array.from(balls).sort();
  let next = 0;
  const runs = frame.chunks.map(({ first, count }) => {
    const start = next;
    while (sorted[next] < first + count) next++;
    return sorted.subarray(start, next);
  });
  await allInOrder(runs.length, async (chunk) => {
    if (runs[chunk].length === 0) return;
    const { x, y, z } = await source.load(frame.positions(chunk));
    const { first } = frame.chunks[chunk];
    for (const ball of runs[chunk]) {
      places[3 * ball] = x[ball - first];
      places[3 * ball + 1] = y[ball - first];
      places[3 * ball + 2] = z[ball - first];
    }
  });
  return places;
}

/**
 * Groups of balls, given by their indices, as they would lie were their molecules whole. Only the chunks are read that
 * hold them, or the bonds between them.
 */
export async function placeWhole(
  scope: FrameScope,
  groups: readonly ArrayLike<number>[],
): Promise<JoinedGroup[]> {
  const molecules = await moleculesOf(scope);
  const balls = groups.flatMap((group) => Array.from(group));
  const rootOf = (ball: number): number => molecules?.roots[ball] ?? ball;
  const members = new Map<number, number>();
  if (molecules) for (const ball of balls) members.set(rootOf(ball), (members.get(rootOf(ball)) ?? 0) + 1);
  const accompanied = balls.filter((ball) => (members.get(rootOf(ball)) ?? 0) > 1);
  const order = molecules ? withAncestors(accompanied, molecules.parents) : [];
  const all = await readSome(scope, [...balls, ...order]);
  if (molecules) await inTurn(() => followBonds(all, molecules.parents, order, scope.frame.cell));
  return groups.map((group) => {
    const places = new Float64Array(3 * group.length);
    for (let at = 0; at < places.length; at++) places[at] = all[3 * group[Math.floor(at / 3)] + (at % 3)];
    return { places, molecules: Array.from(group, rootOf) };
  });
}
