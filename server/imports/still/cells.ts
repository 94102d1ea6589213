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

/**
 * Cuts space into boxes that hold equal shares of some shuffled balls, with a k-d tree. Gives a way to find the
 * cell of each of any balls. `lengths` are those of a unit on each axis.
 */
export function createCells(
  model: Positions,
  count: number,
  lengths: Vector,
): (balls: Positions) => Uint16Array {
  const axisOf = new Uint8Array(count);
  const planeOf = new Float64Array(count);
  /** Two for each node: another node, or the complement of a cell's number. */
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

  const root = split(countUp(Math.min(model.x.length, SAMPLE_FOR_CELL * count)), count);
  const place = new Float64Array(3);
  return ({ x, y, z }) => {
    const found = new Uint16Array(x.length);
    for (let ball = 0; ball < found.length; ball++) {
      place[0] = x[ball];
      place[1] = y[ball];
      place[2] = z[ball];
      let node = root;
      while (node >= 0) node = children[2 * node + +(place[axisOf[node]] >= planeOf[node])];
      found[ball] = ~node;
    }
    return found;
  };
}
