export interface DepthSorter {
  /**
   * The indices of the depths above `near`, far to near. The order is exact, and equal depths keep their
   * index order. NaN is left out. The result is overwritten by the next call.
   */
  sort(depths: Float32Array, near: number): Uint32Array;
}

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const DIGIT_MASK = DIGITS - 1;

/** A radix sort on the bits of each float. It owns its buffers and reuses them. */
export function createDepthSorter(): DepthSorter {
  const starts = new Int32Array(3 * DIGITS);
  let keys = new Int32Array(0);
  let spareKeys = keys;
  let indices = new Uint32Array(0);
  let order = indices;
  return {
    sort(depths, near) {
      if (keys.length < depths.length) {
        keys = new Int32Array(depths.length);
        spareKeys = new Int32Array(depths.length);
        indices = new Uint32Array(depths.length);
        order = new Uint32Array(depths.length);
      }
      const bits = new Int32Array(depths.buffer, depths.byteOffset, depths.length);
      starts.fill(0);
      let count = 0;
      for (let index = 0; index < depths.length; index++) {
        if (!(depths[index] > near)) continue;
        const sign = bits[index] >> 31;
        const key = 0x7fffffff - (((bits[index] & 0x7fffffff) ^ sign) - sign);
        keys[count] = key;
        indices[count++] = index;
        starts[key & DIGIT_MASK]++;
        starts[DIGITS + ((key >>> DIGIT_BITS) & DIGIT_MASK)]++;
        starts[2 * DIGITS + (key >>> (2 * DIGIT_BITS))]++;
      }
      for (let pass = 0; pass < 3; pass++) {
        let start = 0;
        for (let digit = pass * DIGITS; digit < (pass + 1) * DIGITS; digit++) {
          const size = starts[digit];
          starts[digit] = start;
          start += size;
        }
        const even = pass % 2 === 0;
        const [fromKeys, toKeys] = even ? [keys, spareKeys] : [spareKeys, keys];
        const [from, to] = even ? [indices, order] : [order, indices];
        for (let index = 0; index < count; index++) {
          const key = fromKeys[index];
          const place = starts[pass * DIGITS + ((key >>> (pass * DIGIT_BITS)) & DIGIT_MASK)]++;
          toKeys[place] = key;
          to[place] = from[index];
        }
      }
      return order.subarray(0, count);
    },
  };
}
