import type { Vector } from '../projection/camera.ts';
import { countUp } from './columns.ts';
import type { Coordinates, Positions } from './frame.ts';

const GRID_BITS = 10;
const GRID = 1 << GRID_BITS;
/** More balls than this in one cell of the grid get a finer grid of their own. */
const CROWDED = 96;

/** A number's bits, spaced three apart. */
const spread = Int32Array.from({ length: GRID }, (_, value) => {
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

function curveKey(octants: number): number {
  const first = steps[octants >> 24];
  const second = steps[(first & ~63) | ((octants >> 18) & 63)];
  const third = steps[(second & ~63) | ((octants >> 12) & 63)];
  const fourth = steps[(third & ~63) | ((octants >> 6) & 63)];
  const fifth = steps[(fourth & ~63) | (octants & 63)];
  return (
    ((first & 63) << 24) | ((second & 63) << 18) | ((third & 63) << 12) | ((fourth & 63) << 6) | (fifth & 63)
  );
}

function spanOf(values: Coordinates, balls: Uint32Array): [number, number] {
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0, { length } = balls; at < length; at++) {
    const value = values[balls[at]];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}

/** Adds each ball's step on one axis of the grid to its octants. */
function addAxis(
  values: Coordinates,
  balls: Uint32Array,
  min: number,
  scale: number,
  axis: number,
  octants: Int32Array,
): void {
  for (let at = 0, { length } = balls; at < length; at++)
    octants[at] |= spread[((values[balls[at]] - min) * scale) | 0] << axis;
}

/** For each of a key's three digits, where the next ball with each value goes. */
const places = new Int32Array(3 * GRID);

/** Turns octants into places along the curve, and counts their digits. */
function toKeys(keys: Int32Array): void {
  places.fill(0);
  for (let at = 0, { length } = keys; at < length; at++) {
    const key = curveKey(keys[at]);
    keys[at] = key;
    places[key & (GRID - 1)]++;
    places[GRID + ((key >> GRID_BITS) & (GRID - 1))]++;
    places[2 * GRID + (key >> (2 * GRID_BITS))]++;
  }
}

/** One pass of a radix sort. */
function distribute(
  digit: number,
  keys: Int32Array,
  balls: Uint32Array,
  sortedKeys: Int32Array,
  sortedBalls: Uint32Array,
): void {
  const next = places.subarray(digit * GRID);
  for (let value = 0, sum = 0; value < GRID; value++) {
    const count = next[value];
    next[value] = sum;
    sum += count;
  }
  const shift = digit * GRID_BITS;
  for (let at = 0, { length } = keys; at < length; at++) {
    const key = keys[at];
    const to = next[(key >> shift) & (GRID - 1)]++;
    sortedKeys[to] = key;
    sortedBalls[to] = balls[at];
  }
}

/** Sorts along the curve through the balls' bounding cube. The other arrays are as long as `balls`, to work in. */
function sortAlongCurve(
  positions: Positions,
  lengths: Vector,
  balls: Uint32Array,
  otherBalls: Uint32Array,
  otherKeys: Int32Array,
  keys: Int32Array,
): void {
  const axes = [positions.x, positions.y, positions.z];
  const spans = axes.map((values) => spanOf(values, balls));
  const scale = (GRID - 0.5) / Math.max(0, ...spans.map(([min, max], axis) => (max - min) * lengths[axis]));
  if (!(scale > 0 && scale < Infinity)) return;
  otherKeys.fill(0);
  for (const [axis, values] of axes.entries())
    addAxis(values, balls, spans[axis][0], lengths[axis] * scale, axis, otherKeys);
  toKeys(otherKeys);
  distribute(0, otherKeys, balls, keys, otherBalls);
  distribute(1, keys, otherBalls, otherKeys, balls);
  distribute(2, otherKeys, balls, keys, otherBalls);
  balls.set(otherBalls);

  for (let start = nextCrowd(keys, 0); start < keys.length; ) {
    let end = start + CROWDED;
    while (end < keys.length && keys[end] === keys[start]) end++;
    sortAlongCurve(
      positions,
      lengths,
      balls.subarray(start, end),
      otherBalls.subarray(start, end),
      otherKeys.subarray(start, end),
      keys.subarray(start, end),
    );
    start = nextCrowd(keys, end);
  }
}

/** Where the next crowded cell starts among sorted keys, or their end. */
function nextCrowd(keys: Int32Array, from: number): number {
  for (let at = from; at + CROWDED < keys.length; at++) if (keys[at] === keys[at + CROWDED]) return at;
  return keys.length;
}

/** The balls' indices along a Hilbert curve, so that neighbours in the order are neighbours in space. `lengths` are those of a unit on each axis. */
export function hilbertOrder(positions: Positions, lengths: Vector = [1, 1, 1]): Uint32Array {
  const order = countUp(positions.x.length);
  const { length } = order;
  sortAlongCurve(
    positions,
    lengths,
    order,
    new Uint32Array(length),
    new Int32Array(length),
    new Int32Array(length),
  );
  return order;
}
