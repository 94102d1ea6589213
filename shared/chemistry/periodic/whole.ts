import { bisector, group as groupBy } from 'd3-array';
import { allInOrder, inTurn } from '../../async/time-slices.ts';
import { countUp } from '../../data/columns.ts';
import type { Chunk } from '../../data/dataset.ts';
import type { Cell } from '../../data/frame.ts';
import { createUnwrap } from '../cell.ts';
import type { JoinedGroup } from '../join-groups.ts';
import { createLattice } from '../lattice.ts';
import type { FrameScope } from './frame-reading.ts';
import { type Molecules, moleculesOf } from './molecules.ts';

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

/** Balls to read, and for each the place in that list of the one that it follows, which comes before it. */
interface Waypoints {
  balls: number[];
  leaders: number[];
  /** For each ball that a way has passed, the place of itself or of a waypoint a few bonds below it. */
  places: Map<number, number>;
}

/**
 * Adds a ball, and enough of its ancestors to lead it through the walls: those that `isRead` anyway, and one at least
 * every `stride` bonds. The way ends where it meets an earlier one, or at the root.
 */
function addWay(
  { balls, leaders, places }: Waypoints,
  start: number,
  parents: Uint32Array | undefined,
  stride: number,
  isRead: (ball: number) => boolean,
): void {
  const way: { ball: number; passed: number[] }[] = [];
  let ball = start;
  for (; !places.has(ball); ball = parents?.[ball] ?? ball) {
    const last = way.at(-1);
    if (!last || last.passed.length >= stride || isRead(ball)) way.push({ ball, passed: [ball] });
    else last.passed.push(ball);
    places.set(ball, -1);
  }
  const met = places.get(ball) ?? -1;
  let leader = met < 0 ? balls.length : met;
  for (const waypoint of way.reverse()) {
    leaders.push(leader);
    leader = balls.push(waypoint.ball) - 1;
    for (const passed of waypoint.passed) places.set(passed, leader);
  }
}

/** By which a bond may have grown since the molecules were found. */
const BOND_SLACK = 1.5;

/** Two strides of bonds in a straight line still reach less than halfway through the cell. */
function strideOf({ longestBond }: Molecules, cell: Cell | undefined): number {
  const fraction = Math.max(...(createLattice(cell)?.fractionsWithin(longestBond * BOND_SLACK) ?? [1]));
  return Math.max(1, Math.floor(1 / (4 * fraction)));
}

const byFirstBall = bisector((chunk: Chunk) => chunk.first);

function chunkOf({ chunks }: FrameScope['frame'], ball: number): number {
  return byFirstBall.right(chunks, ball) - 1;
}

async function readSome(
  { source, frame }: FrameScope,
  balls: readonly number[],
  once: boolean,
): Promise<Float64Array> {
  const places = new Float64Array(3 * balls.length);
  const rising = countUp(balls.length).sort((a, b) => balls[a] - balls[b]);
  const runs = [...groupBy(rising, (at) => chunkOf(frame, balls[at]))];
  await allInOrder(runs.length, async (run) => {
    const [chunk, members] = runs[run];
    const [piece, own] = [
      frame.positions(chunk),
      Uint32Array.from(members, (at) => balls[at] - frame.chunks[chunk].first),
    ];
    const picked = once && (await piece.pick?.(own));
    const { x, y, z } = picked || (await source.load(piece));
    for (const [member, at] of members.entries()) {
      const ball = picked ? member : own[member];
      places[3 * at] = x[ball];
      places[3 * at + 1] = y[ball];
      places[3 * at + 2] = z[ball];
    }
  });
  return places;
}

/**
 * Groups of balls, given by their indices, as they would lie were their molecules whole. Few chunks are read besides
 * those that hold them. `once` is for a pass through many frames: it leaves the cache alone, and a molecule may lie in
 * any image, which spares reading its root.
 */
export async function placeWhole(
  scope: FrameScope,
  groups: readonly ArrayLike<number>[],
  { once = false } = {},
): Promise<JoinedGroup[]> {
  const { frame } = scope;
  const molecules = await moleculesOf(scope);
  const balls = groups.flatMap((group) => Array.from(group));
  const rootOf = (ball: number): number => molecules?.roots[ball] ?? ball;
  const members = new Map<number, number>();
  if (molecules) for (const ball of balls) members.set(rootOf(ball), (members.get(rootOf(ball)) ?? 0) + 1);
  const read = new Set(balls.map((ball) => chunkOf(frame, ball)));
  const isRead = (ball: number): boolean =>
    read.has(chunkOf(frame, ball)) || (!once && rootOf(ball) === ball);
  const stride = molecules ? strideOf(molecules, frame.cell) : 1;
  const waypoints: Waypoints = { balls: [], leaders: [], places: new Map() };
  for (const ball of balls)
    addWay(
      waypoints,
      ball,
      (members.get(rootOf(ball)) ?? 0) > 1 ? molecules?.parents : undefined,
      stride,
      isRead,
    );
  const all = await readSome(scope, waypoints.balls, once);
  const leaders = Uint32Array.from(waypoints.leaders);
  if (molecules) await inTurn(() => followBonds(all, leaders, countUp(leaders.length), frame.cell));
  return groups.map((group) => {
    const places = new Float64Array(3 * group.length);
    for (let at = 0; at < group.length; at++) {
      const place = waypoints.places.get(group[at]) ?? 0;
      places.set(all.subarray(3 * place, 3 * place + 3), 3 * at);
    }
    return { places, molecules: Array.from(group, rootOf) };
  });
}
