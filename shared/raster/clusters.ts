import type { BallBatch } from './drawable.ts';

/** Neighbours in a batch are neighbours in space, so each stretch of balls has a small box. */
const CLUSTER_BITS = 5;
const GROUP_BITS = 9;
export const CLUSTER_SIZE = 1 << CLUSTER_BITS;
export const GROUP_SIZE = 1 << GROUP_BITS;

/** A box is its centre and then its half sides. */
export const BOX_LENGTH = 6;

interface Levels {
  clusters: Float32Array;
  groups: Float32Array;
}

/** A batch cut into stretches of `1 << sizeBits` balls. */
export interface Bounds {
  sizeBits: number;
  /** Around the centres of the balls. */
  boxes: Float32Array;
  /** The largest radius in each box, or the radius of all. */
  radii: Float32Array | number;
}

export interface BatchBounds {
  clusters: Bounds;
  groups: Bounds;
}

const knownBoxes = new WeakMap<Float32Array, Levels>();
const knownRadii = new WeakMap<Float32Array, Levels>();

/** Enough to make up for narrowing a box to float32. */
const ROUNDING = 2 ** -22;

function measureBoxes(positions: Float32Array): Levels {
  const count = positions.length / 3;
  const clusters = new Float32Array(BOX_LENGTH * Math.ceil(count / CLUSTER_SIZE));
  const groups = new Float32Array(BOX_LENGTH * Math.ceil(count / GROUP_SIZE));
  for (let group = 0; group < count; group += GROUP_SIZE) {
    for (let axis = 0; axis < 3; axis++) {
      let groupLeast = Infinity;
      let groupMost = -Infinity;
      for (let first = group; first < Math.min(count, group + GROUP_SIZE); first += CLUSTER_SIZE) {
        let least = Infinity;
        let most = -Infinity;
        const end = 3 * Math.min(count, first + CLUSTER_SIZE);
        for (let at = 3 * first + axis; at < end; at += 3) {
          if (positions[at] < least) least = positions[at];
          if (positions[at] > most) most = positions[at];
        }
        storeSide(clusters, (first / CLUSTER_SIZE) * BOX_LENGTH + axis, least, most);
        if (least < groupLeast) groupLeast = least;
        if (most > groupMost) groupMost = most;
      }
      storeSide(groups, (group / GROUP_SIZE) * BOX_LENGTH + axis, groupLeast, groupMost);
    }
  }
  return { clusters, groups };
}

function storeSide(boxes: Float32Array, at: number, least: number, most: number): void {
  boxes[at] = (least + most) / 2;
  boxes[at + 3] = (most - least) / 2 + ROUNDING * (Math.abs(least) + Math.abs(most));
}

function largestOfEach(values: Float32Array, size: number): Float32Array {
  const largest = new Float32Array(Math.ceil(values.length / size));
  for (let part = 0; part < largest.length; part++) {
    const end = Math.min(values.length, (part + 1) * size);
    for (let index = part * size; index < end; index++) {
      if (values[index] > largest[part]) largest[part] = values[index];
    }
  }
  return largest;
}

function measureRadii(radii: Float32Array): Levels {
  const clusters = largestOfEach(radii, CLUSTER_SIZE);
  return { clusters, groups: largestOfEach(clusters, GROUP_SIZE / CLUSTER_SIZE) };
}

function remember(
  known: WeakMap<Float32Array, Levels>,
  array: Float32Array,
  measure: typeof measureBoxes,
): Levels {
  const levels = known.get(array) ?? measure(array);
  known.set(array, levels);
  return levels;
}

/** Measures each array once for as long as it lives. Call it ahead to take that work out of a picture. */
export function prepareBatch({ positions, radii }: BallBatch): BatchBounds {
  const boxes = remember(knownBoxes, positions, measureBoxes);
  const largest =
    typeof radii === 'number'
      ? { clusters: radii, groups: radii }
      : remember(knownRadii, radii, measureRadii);
  return {
    clusters: { sizeBits: CLUSTER_BITS, boxes: boxes.clusters, radii: largest.clusters },
    groups: { sizeBits: GROUP_BITS, boxes: boxes.groups, radii: largest.groups },
  };
}
