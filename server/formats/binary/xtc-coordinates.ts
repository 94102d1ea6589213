/**
 * The range of a small step for each number of bits that three steps take together: about 2^(bits / 3).
 * The format fixes these values, the uneven 5060, 524287 and 8388607 included.
 */
const STEP_RANGES = Array.from({ length: 73 }, (_, bits) => {
  const uneven: Record<number, number> = { 37: 5060, 57: 524287, 69: 8388607 };
  return bits < 9 ? 0 : (uneven[bits] ?? Math.floor(2 ** (bits / 3)));
});

export interface Packing {
  count: number;
  /** The least and greatest whole coordinate on each axis. */
  min: readonly number[];
  max: readonly number[];
  /** The bits of the first small steps. */
  stepBits: number;
}

class Bits {
  /** What the last `triple` read. */
  readonly three = new Float64Array(3);
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get overrun(): boolean {
    return this.#position > this.#bytes.length * 8;
  }

  /** Up to eight bits, highest first. */
  few(count: number): number {
    const position = this.#position;
    const pair = (this.#bytes[position >>> 3] << 8) | this.#bytes[(position >>> 3) + 1];
    this.#position += count;
    return (pair >> (16 - (position & 7) - count)) & ((1 << count) - 1);
  }

  many(count: number): number {
    let value = 0;
    for (let left = count; left > 0; left -= 8)
      value = value * 2 ** Math.min(left, 8) + this.few(Math.min(left, 8));
    return value;
  }

  /** Three numbers stored as the digits of one, whose bytes come lowest first. */
  triple(count: number, rangeY: number, rangeZ: number): void {
    const { three } = this;
    if (count > 52) {
      let whole = 0n;
      for (let done = 0; done < count; done += 8)
        whole |= BigInt(this.few(Math.min(count - done, 8))) << BigInt(done);
      const [y, z] = [BigInt(rangeY), BigInt(rangeZ)];
      three.set([whole / z / y, (whole / z) % y, whole % z].map(Number));
      return;
    }
    let whole = 0;
    for (let left = count, weight = 1; left > 0; left -= 8, weight *= 256)
      whole += this.few(Math.min(left, 8)) * weight;
    const upper = Math.floor(whole / rangeZ);
    three[0] = Math.floor(upper / rangeY);
    three[1] = upper - three[0] * rangeY;
    three[2] = whole - upper * rangeZ;
  }
}

/**
 * Unpacks a frame's whole coordinates, or gives nothing if the data is damaged. An atom given in full may be
 * followed by a run of small steps, whose size adapts as the frame goes on.
 */
export function unpackCoordinates(
  bytes: Uint8Array,
  { count, min, max, stepBits }: Packing,
): Float64Array[] | undefined {
  const ranges = min.map((least, axis) => max[axis] - least + 1);
  if (ranges.some((range) => range < 1) || count > bytes.length * 8) return undefined;
  const separate = ranges.some((range) => range > 0xffffff);
  const axisBits = ranges.map((range) => Math.min(32, range.toString(2).length));
  const jointBits = ranges.reduce((product, range) => product * BigInt(range), 1n).toString(2).length;
  const axes = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  const bits = new Bits(bytes);
  const { three } = bits;
  let run = 0;
  for (let atom = 0, size = stepBits; atom < count; atom += run + 1) {
    if (separate) three.set(axisBits.map((width) => bits.many(width)));
    else bits.triple(jointBits, ranges[1], ranges[2]);
    for (let axis = 0; axis < 3; axis++) axes[axis][atom] = three[axis] + min[axis];
    let change = 0;
    if (bits.few(1) === 1) {
      const code = bits.few(5);
      run = Math.floor(code / 3);
      change = (code % 3) - 1;
    }
    const range = STEP_RANGES[size];
    if (atom + run >= count || (run > 0 && !range) || bits.overrun) return undefined;
    for (let step = 1; step <= run; step++) {
      bits.triple(size, range, range);
      for (let axis = 0; axis < 3; axis++)
        axes[axis][atom + step] = axes[axis][atom + step - 1] + three[axis] - (range >> 1);
    }
    // The writer swaps a run's first two atoms, which shortens the steps within water.
    for (let axis = 0; run > 0 && axis < 3; axis++) {
      const values = axes[axis];
      const second = values[atom];
      values[atom] = values[atom + 1];
      values[atom + 1] = second;
    }
    size += change;
  }
  return bits.overrun ? undefined : axes;
}
