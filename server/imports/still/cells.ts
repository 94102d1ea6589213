import { countUp, pickValues } from '#shared/data/columns';
import type { Positions } from '#shared/data/frame';
import type { Vector } from '#shared/projection/camera';

const SAMPLE_FOR_CELL = 400;

/** The rows in order of their buckets, and where each bucket starts, and after them the end. */
export function sortIntoBuckets(
  buckets: Uint16Array,
  count: number,
): { rows: Uint32Array; starts: Uint32Array } {
  const starts = new Uint32Array(count + 1);
  for (let row = 0; row < buckets.length; row++) starts[buckets[row] + 1]++;
  for (let bucket = 0; bucket < count; bucket++) starts[bucket + 1] += starts[bucket];
  const next = starts.slice();
  const rows = new Uint32Array(buckets.length);
  for (let row = 0; row < buckets.length; row++) rows[next[buckets[row]]++] = row;
  return { rows, starts };
}

/** A k-d tree, as plain data that another thread can take. */
export interface Cells {
  count: number;
  axisOf: Uint8Array;
  planeOf: Float64Array;
  /** Two for each node: another node, or the complement of a cell's number. The root is node 0. */
  children: Int32Array;
}

/** Cuts space into two or more boxes that hold equal shares of some shuffled balls. `lengths` are those of a unit on each axis. */
export function createCells(model: Positions, count: number, lengths: Vector): Cells {
  const axisOf = new Uint8Array(count);
  const planeOf = new Float64Array(count);
  const children = new Int32Array(2 * count);
  let [nodes, cells] = [0, 0];

  function split(sample: Uint32Array, parts: number): number {
    if (parts === 1) return ~cells++;
    const node = nodes++;
    const sorted = [model.x, model.y, model.z].map((values) => pickValues(values, sample).sort());
    const at = (axis: number, share: number): number => sorted[axis][Math.floor(share * sample.length)] ?? 0;
    const spreads = lengths.map((length, axis) => length * (at(axis, 0.95) - at(axis, 0.05)));
    const axis = spreads.indexOf(Math.max(...spreads));
    const lowerParts = parts >> 1;
    const [values, plane] = [[model.x, model.y, model.z][axis], at(axis, lowerParts / parts)];
    axisOf[node] = axis;
    planeOf[node] = plane;
    children[2 * node] = split(
      sample.filter((ball) => values[ball] < plane),
      lowerParts,
    );
    children[2 * node + 1] = split(
      sample.filter((ball) => values[ball] >= plane),
      parts - lowerParts,
    );
    return node;
  }

  split(countUp(Math.min(model.x.length, SAMPLE_FOR_CELL * count)), count);
  return { count, axisOf, planeOf, children };
}

/** Two balls go down the tree side by side, since each step waits for the one before. */
export function findCells({ axisOf, planeOf, children }: Cells, { x, y, z }: Positions): Uint16Array {
  const { length } = x;
  const found = new Uint16Array(length);
  const places = new Float64Array(6);
  for (let ball = 0; ball < length; ball += 2) {
    const next = Math.min(ball + 1, length - 1);
    places[0] = x[ball];
    places[1] = y[ball];
    places[2] = z[ball];
    places[3] = x[next];
    places[4] = y[next];
    places[5] = z[next];
    let first = 0;
    let second = 0;
    while ((first & second) >= 0) {
      if (first >= 0) first = children[2 * first + +(places[axisOf[first]] >= planeOf[first])];
      if (second >= 0) second = children[2 * second + +(places[3 + axisOf[second]] >= planeOf[second])];
    }
    found[ball] = ~first;
    found[next] = ~second;
  }
  return found;
}
