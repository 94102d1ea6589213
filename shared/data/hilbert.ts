import type { Vector } from '../projection/camera.ts';
import { countUp } from './columns.ts';
import type { Positions } from './frame.ts';

const GRID_BITS = 10;
const GRID = 1 << GRID_BITS;
/** More balls than this in one cell of the grid get a finer grid of their own. */
const CROWDED = 96;

/** A number's bits, spaced three apart. */
const spread = Uint32Array.from({ length: GRID }, (_, value) => {
  let bits = 0;
  for (let bit = 0; bit < GRID_BITS; bit++) bits |= ((value >> bit) & 1) << (bit * 3);
  return bits;
});

/**
 * One step down the octree. The curve enters each cube at one of eight corners and leaves along one of three
 * axes, which makes 24 states; within a cube it visits the octants in Gray-code order, turned to match.
 */
function descend(state: number, octant: number): { state: number; rank: number } {
  const corner = state & 7;
  const turn = ((state >> 3) + 1) % 3;
  const gray = (((octant ^ corner) * 9) >> turn) & 7;
  const rank = gray ^ (gray >> 1) ^ (gray >> 2);
  const entry = [0, 0, 0, 3, 3, 6, 6, 5][rank];
  const axis = [0, 1, 1, 2, 2, 1, 1, 0][rank];
  return { state: (((turn + axis) % 3) << 3) | (corner ^ (((entry * 9) >> (3 - turn)) & 7)), rank };
}

/** Two steps at once: from state and two octants to the next state and two ranks. */
const steps = Uint16Array.from({ length: 24 * 64 }, (_, index) => {
  const outer = descend(index >> 6, (index >> 3) & 7);
  const inner = descend(outer.state, index & 7);
  return (inner.state << 6) | (outer.rank << 3) | inner.rank;
});

function curveKey(x: number, y: number, z: number): number {
  const octants = spread[x] | (spread[y] << 1) | (spread[z] << 2);
  let key = 0;
  let step = 0;
  for (let shift = GRID_BITS * 3 - 6; shift >= 0; shift -= 6) {
    step = steps[(step & ~63) | ((octants >> shift) & 63)];
    key = (key << 6) | (step & 63);
  }
  return key;
}

/** Each ball's place along the curve through the balls' bounding cube, or undefined if they all coincide. */
function curveKeys({ x, y, z }: Positions, balls: Uint32Array, lengths: Vector): Uint32Array | undefined {
  let side = 0;
  const [minX, minY, minZ] = [x, y, z].map((values, axis) => {
    let min = Infinity;
    let max = -Infinity;
    for (let at = 0; at < balls.length; at++) {
      const value = values[balls[at]];
      if (value < min) min = value;
      if (value > max) max = value;
    }
    side = Math.max(side, (max - min) * lengths[axis]);
    return min;
  });
  const scale = (GRID - 0.5) / side;
  if (!(scale > 0 && scale < Infinity)) return undefined;
  const [scaleX, scaleY, scaleZ] = lengths.map((length) => length * scale);
  const keys = new Uint32Array(balls.length);
  for (let at = 0; at < balls.length; at++) {
    const ball = balls[at];
    keys[at] = curveKey(
      ((x[ball] - minX) * scaleX) | 0,
      ((y[ball] - minY) * scaleY) | 0,
      ((z[ball] - minZ) * scaleZ) | 0,
    );
  }
  return keys;
}

const starts = new Uint32Array(GRID + 1);

/** One pass of a radix sort, on the ten bits from `shift` up. */
function distribute(shift: number, [keys, balls]: Uint32Array[], [toKeys, toBalls]: Uint32Array[]): void {
  starts.fill(0);
  for (let at = 0; at < keys.length; at++) starts[((keys[at] >> shift) & (GRID - 1)) + 1]++;
  for (let digit = 1; digit < GRID; digit++) starts[digit] += starts[digit - 1];
  for (let at = 0; at < keys.length; at++) {
    const to = starts[(keys[at] >> shift) & (GRID - 1)]++;
    toKeys[to] = keys[at];
    toBalls[to] = balls[at];
  }
}

function sortAlongCurve(positions: Positions, balls: Uint32Array, lengths: Vector): void {
  const unsorted = curveKeys(positions, balls, lengths);
  if (!unsorted) return;
  const given = [unsorted, balls];
  const sorted = [new Uint32Array(balls.length), new Uint32Array(balls.length)];
  distribute(0, given, sorted);
  distribute(GRID_BITS, sorted, given);
  distribute(GRID_BITS * 2, given, sorted);
  balls.set(sorted[1]);

  const [keys] = sorted;
  for (let start = 0, end = 1; end <= keys.length; end++) {
    if (end < keys.length && keys[end] === keys[start]) continue;
    if (end - start > CROWDED) sortAlongCurve(positions, balls.subarray(start, end), lengths);
    start = end;
  }
}

/** The balls' indices along a Hilbert curve, so that neighbours in the order are neighbours in space. `lengths` are those of a unit on each axis. */
export function hilbertOrder(positions: Positions, lengths: Vector = [1, 1, 1]): Uint32Array {
  const order = countUp(positions.x.length);
  sortAlongCurve(positions, order, lengths);
  return order;
}
