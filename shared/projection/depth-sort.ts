import { complete, type Steps } from './steps.ts';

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

const ITEMS_PER_STEP = 1 << 14;

/** A radix sort on the bits of each float. It owns its buffers and reuses them. */
class RadixSorter implements DepthSorter {
  /** For each pass and digit: first how many keys have it, then where the next of them goes. */
  private readonly places = new Int32Array(3 * DIGITS);
  /** Each key is followed by its index. */
  private pairs = new Int32Array(0);
  private sparePairs = new Int32Array(0);
  private order = new Uint32Array(0);
  private count = 0;

  sort(depths: Float32Array, near: number): Uint32Array {
    return complete(this.sortInSteps(depths, near));
  }

  *sortInSteps(depths: Float32Array, near: number): Steps<Uint32Array> {
    if (this.order.length < depths.length) {
      this.pairs = new Int32Array(2 * depths.length);
      this.sparePairs = new Int32Array(2 * depths.length);
      // The last pass reads the pairs, so it can write over the spare ones.
      this.order = new Uint32Array(this.sparePairs.buffer, 0, depths.length);
    }
    const { pairs, sparePairs, order, places } = this;
    const bits = new Int32Array(depths.buffer, depths.byteOffset, depths.length);
    places.fill(0);
    this.count = 0;
    yield* inSteps(depths.length, (from, to) => this.listKeys(depths, bits, near, from, to));
    countsToPlaces(places);
    yield* inSteps(this.count, (from, to) => distribute(pairs, sparePairs, places, 0, from, to));
    yield* inSteps(this.count, (from, to) => distribute(sparePairs, pairs, places, 1, from, to));
    yield* inSteps(this.count, (from, to) => distributeIndices(pairs, order, places, from, to));
    return order.subarray(0, this.count);
  }

  private listKeys(depths: Float32Array, bits: Int32Array, near: number, from: number, to: number): void {
    const { pairs, places } = this;
    const cut = +near;
    let at = this.count << 1;
    for (let index = from | 0, end = to | 0; index < end; index++) {
      if (!(depths[index] > cut)) continue;
      // Read as unsigned, the key rises as the depth falls. Zero and minus zero share one.
      const sign = bits[index] >> 31;
      const key = (0x7fffffff + sign - ((bits[index] & 0x7fffffff) ^ sign)) | 0;
      pairs[at] = key;
      pairs[at | 1] = index;
      at += 2;
      places[key & DIGIT_MASK]++;
      places[DIGITS | ((key >>> DIGIT_BITS) & DIGIT_MASK)]++;
      places[(2 * DIGITS) | (key >>> (2 * DIGIT_BITS))]++;
    }
    this.count = at >> 1;
  }
}

function* inSteps(count: number, work: (from: number, to: number) => void): Steps {
  for (let from = 0; from < count; from += ITEMS_PER_STEP) {
    work(from, Math.min(count, from + ITEMS_PER_STEP));
    yield;
  }
}

function countsToPlaces(places: Int32Array): void {
  for (let digit = 0, place = 0; digit < places.length; digit++) {
    if ((digit & DIGIT_MASK) === 0) place = 0;
    const count = places[digit];
    places[digit] = place;
    place += count;
  }
}

function distribute(
  source: Int32Array,
  target: Int32Array,
  places: Int32Array,
  pass: number,
  from: number,
  to: number,
): void {
  const shift = pass * DIGIT_BITS;
  const firstDigit = pass << DIGIT_BITS;
  for (let at = from << 1, end = to << 1; at < end; at += 2) {
    const key = source[at];
    const place = places[firstDigit | ((key >>> shift) & DIGIT_MASK)]++ << 1;
    target[place] = key;
    target[place | 1] = source[at | 1];
  }
}

function distributeIndices(
  source: Int32Array,
  order: Uint32Array,
  places: Int32Array,
  from: number,
  to: number,
): void {
  for (let at = from << 1, end = to << 1; at < end; at += 2) {
    order[places[(2 * DIGITS) | (source[at] >>> (2 * DIGIT_BITS))]++] = source[at | 1];
  }
}

export function createDepthSorter(): DepthSorter {
  return new RadixSorter();
}
