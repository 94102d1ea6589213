import { complete, type Steps } from '../async/steps.ts';

export interface DepthSorter {
  /**
   * The indices of the depths above `near`, far to near. The order is exact, and equal depths keep their
   * index order. NaN is left out. The result is overwritten by the next call.
   */
  sort(depths: Float32Array, near: number): Uint32Array;
  /** The same, with pauses. */
  sortInSteps(depths: Float32Array, near: number): Steps<Uint32Array>;
}

/** A key of 32 bits has three digits. */
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const DIGIT_MASK = DIGITS - 1;

/*
 * The loops read only arrays that are constants of this module, which the compiler addresses directly. That
 * more than pays for copying each block in. All sorters share them, so they hold nothing across a pause.
 */
const BLOCK = 4096;
const blockDepths = new Float32Array(BLOCK);
const blockBits = new Int32Array(blockDepths.buffer);
/** Each key is followed by its index. */
const blockPairs = new Int32Array(2 * BLOCK);
/** For each pass and digit: first how many keys have it, then where the next of them goes. */
const places = new Int32Array(3 * DIGITS);

const BLOCKS_PER_STEP = 64;

const knownBlocks = new WeakMap<ArrayBufferView, ArrayLike<number>[]>();

/** Views are made once for each array, so that a sort leaves next to no garbage. */
function blocksOf(array: Float32Array | Int32Array, size: number): ArrayLike<number>[] {
  let blocks = knownBlocks.get(array);
  if (!blocks) {
    blocks = Array.from({ length: Math.ceil(array.length / size) }, (_, block) =>
      array.subarray(block * size, (block + 1) * size),
    );
    knownBlocks.set(array, blocks);
  }
  return blocks;
}

/** Makes pairs of a block's visible depths and counts their digits. Returns how many there are. */
function listKeys(length: number, firstIndex: number, near: number): number {
  const cut = +near;
  const first = firstIndex | 0;
  let at = 0;
  for (let index = 0, end = length | 0; index < end; index++) {
    if (!(blockDepths[index] > cut)) continue;
    // Read as unsigned, the key rises as the depth falls. Zero and minus zero share one.
    const sign = blockBits[index] >> 31;
    const key = (0x7fffffff + sign - ((blockBits[index] & 0x7fffffff) ^ sign)) | 0;
    blockPairs[at] = key;
    blockPairs[at | 1] = first + index;
    at += 2;
    places[key & DIGIT_MASK]++;
    places[DIGITS | ((key >>> DIGIT_BITS) & DIGIT_MASK)]++;
    places[(2 * DIGITS) | (key >>> (2 * DIGIT_BITS))]++;
  }
  return at >> 1;
}

function countsToPlaces(): void {
  for (let digit = 0, place = 0; digit < places.length; digit++) {
    if ((digit & DIGIT_MASK) === 0) place = 0;
    const count = places[digit];
    places[digit] = place;
    place += count;
  }
}

function distributePairs(length: number, pass: number, target: Int32Array): void {
  const shift = Math.imul(pass, DIGIT_BITS);
  const firstDigit = pass << DIGIT_BITS;
  for (let at = 0, end = length << 1; at < end; at += 2) {
    const key = blockPairs[at];
    const index = blockPairs[at | 1];
    const place = places[firstDigit | ((key >>> shift) & DIGIT_MASK)]++ << 1;
    target[place] = key;
    target[place | 1] = index;
  }
}

function distributeIndices(length: number, order: Uint32Array): void {
  for (let at = 0, end = length << 1; at < end; at += 2) {
    order[places[(2 * DIGITS) | (blockPairs[at] >>> (2 * DIGIT_BITS))]++] = blockPairs[at | 1];
  }
}

/** A radix sort on the bits of each float. It owns its buffers and reuses them. */
export function createDepthSorter(): DepthSorter {
  const pausedPlaces = new Int32Array(places.length);
  let pairs = new Int32Array(0);
  let sparePairs = pairs;
  let order = new Uint32Array(0);

  function* eachBlock(count: number, work: (block: number, length: number) => void): Steps {
    for (let block = 0; block * BLOCK < count; block++) {
      work(block, Math.min(BLOCK, count - block * BLOCK));
      if ((block + 1) % BLOCKS_PER_STEP !== 0) continue;
      pausedPlaces.set(places);
      yield;
      places.set(pausedPlaces);
    }
  }

  function* sortInSteps(depths: Float32Array, near: number): Steps<Uint32Array> {
    if (order.length < depths.length) {
      pairs = new Int32Array(2 * (depths.length + BLOCK));
      sparePairs = new Int32Array(2 * depths.length);
      // The last pass reads the pairs, so it can write over the spare ones.
      order = new Uint32Array(sparePairs.buffer, 0, depths.length);
    }
    places.fill(0);
    let count = 0;
    yield* eachBlock(depths.length, (block, length) => {
      blockDepths.set(blocksOf(depths, BLOCK)[block]);
      const listed = listKeys(length, block * BLOCK, near);
      pairs.set(blockPairs, 2 * count);
      count += listed;
    });
    countsToPlaces();
    for (let pass = 0; pass < 3; pass++) {
      yield* eachBlock(count, (block, length) => {
        blockPairs.set(blocksOf(pass === 1 ? sparePairs : pairs, 2 * BLOCK)[block]);
        if (pass === 2) distributeIndices(length, order);
        else distributePairs(length, pass, pass === 0 ? sparePairs : pairs);
      });
    }
    return order.subarray(0, count);
  }

  return { sortInSteps, sort: (depths, near) => complete(sortInSteps(depths, near)) };
}
