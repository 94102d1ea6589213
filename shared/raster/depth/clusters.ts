import type { BallBatch } from '../drawable.ts';

/** Neighbours in a batch are neighbours in space, so each stretch of balls has a small box. */
const CLUSTER_BITS = 5;
/** A group has 16 clusters, and a block 16 groups. */
const BRANCH_BITS = 4;
export const CLUSTER_SIZE = 1 << CLUSTER_BITS;
export const GROUP_SIZE = CLUSTER_SIZE << BRANCH_BITS;

/** A box is its least corner and then its greatest. */
export const BOX_LENGTH = 6;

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
  blocks: Bounds;
}

/** For clusters, groups and blocks. */
type Tiers = Float32Array[];

const knownBoxes = new WeakMap<Float32Array, Tiers>();
const knownRadii = new WeakMap<Float32Array, Tiers>();

export function boxAroundEach(triples: Float32Array, size: number): Float32Array {
  const boxes = new Float32Array(BOX_LENGTH * Math.ceil(triples.length / (3 * size)));
  for (let box = 0, start = 0; box < boxes.length; box += BOX_LENGTH, start += 3 * size) {
    const end = Math.min(triples.length, start + 3 * size);
    for (let axis = 0; axis < 3; axis++) {
      let least = triples[start + axis];
      let most = least;
      for (let at = start + axis; at < end; at += 3) {
        if (triples[at] < least) least = triples[at];
        if (triples[at] > most) most = triples[at];
      }
      boxes[box + axis] = least;
      boxes[box + 3 + axis] = most;
    }
  }
  return boxes;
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

/** Each tier measures the one below, where a stretch has become `itemsEach` items: two corners, or one radius. */
function tiersOf(
  array: Float32Array,
  known: typeof knownBoxes,
  measure: typeof boxAroundEach,
  itemsEach: number,
): Tiers {
  let tiers = known.get(array);
  if (!tiers) {
    const clusters = measure(array, CLUSTER_SIZE);
    const groups = measure(clusters, itemsEach << BRANCH_BITS);
    tiers = [clusters, groups, measure(groups, itemsEach << BRANCH_BITS)];
    known.set(array, tiers);
  }
  return tiers;
}

/** Measures each array once for as long as it lives. Call it ahead to take that work out of a picture. */
export function prepareBatch({ positions, radii }: BallBatch): BatchBounds {
  const [clusters, groups, blocks] = tiersOf(positions, knownBoxes, boxAroundEach, 2).map((boxes, tier) => ({
    sizeBits: CLUSTER_BITS + tier * BRANCH_BITS,
    boxes,
    radii: typeof radii === 'number' ? radii : tiersOf(radii, knownRadii, largestOfEach, 1)[tier],
  }));
  return { clusters, groups, blocks };
}
