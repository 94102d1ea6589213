import type { NumberArray } from '#shared/data/frame';

const PAGE_LENGTH = 2 ** 14;

const WHOLE_TYPES = [
  { type: Uint8Array, min: 0, max: 2 ** 8 - 1 },
  { type: Int8Array, min: -(2 ** 7), max: 2 ** 7 - 1 },
  { type: Uint16Array, min: 0, max: 2 ** 16 - 1 },
  { type: Int16Array, min: -(2 ** 15), max: 2 ** 15 - 1 },
  { type: Uint32Array, min: 0, max: 2 ** 32 - 1 },
  { type: Int32Array, min: -(2 ** 31), max: 2 ** 31 - 1 },
];

/** Gathers numbers in pages, so that growing copies nothing and small whole numbers stay small. */
export class NumberList {
  #page = new Float64Array(8);
  #used = 0;
  #pages: NumberArray[] = [];
  #stored = 0;
  #min = 0;
  #max = 0;

  get length(): number {
    return this.#stored + this.#used;
  }

  /** Makes room in an empty list for about `count` values, which `floats` then hands over without a copy. */
  reserve(count: number): void {
    this.#page = new Float64Array(Math.max(count, 1));
  }

  push(value: number): void {
    if (this.#used === this.#page.length) this.#storePage();
    this.#page[this.#used++] = value;
  }

  pushAll(values: Float64Array): void {
    for (let from = 0; from < values.length; ) {
      if (this.#used === this.#page.length) this.#storePage();
      const part = values.subarray(from, from + this.#page.length - this.#used);
      this.#page.set(part, this.#used);
      this.#used += part.length;
      from += part.length;
    }
  }

  /** Of the values that are not missing. */
  sum(): number {
    let sum = 0;
    for (const page of [...this.#pages, this.#page.subarray(0, this.#used)])
      for (const value of page) sum += value || 0;
    return sum;
  }

  /** Empties the list into the narrowest array that holds every value exactly. */
  narrowest(): NumberArray {
    this.#storePage();
    return this.#moveTo(this.#narrowArray(this.#stored));
  }

  /** Empties the list into a float64 array. */
  floats(): Float64Array {
    const page = this.#page;
    if (this.#stored === 0 && this.#used > 0.75 * page.length) {
      const values = page.subarray(0, this.#used);
      this.#page = new Float64Array(1);
      this.#used = 0;
      return values;
    }
    this.#storePage();
    return this.#moveTo(new Float64Array(this.#stored));
  }

  #moveTo<Values extends NumberArray>(values: Values): Values {
    let offset = 0;
    for (const page of this.#pages) {
      values.set(page, offset);
      offset += page.length;
    }
    this.#pages = [];
    this.#stored = 0;
    return values;
  }

  #narrowArray(length: number): NumberArray {
    const whole = WHOLE_TYPES.find(({ min, max }) => this.#min >= min && this.#max <= max);
    return new (whole?.type ?? Float64Array)(length);
  }

  #storePage(): void {
    const values = this.#page.subarray(0, this.#used);
    if (this.#max !== Infinity) [this.#min, this.#max] = wholeRange(values, this.#min, this.#max);
    const stored = this.#narrowArray(values.length);
    stored.set(values);
    this.#pages.push(stored);
    this.#stored += values.length;
    this.#used = 0;
    if (values.length === this.#page.length && values.length !== PAGE_LENGTH) {
      this.#page = new Float64Array(Math.min(values.length * 8, PAGE_LENGTH));
    }
  }
}

/** Widens a range to hold the values. It is endless if one is not whole. */
function wholeRange(values: Float64Array, least: number, most: number): [number, number] {
  // Taken from the arguments, these would not be known as floats, and the loop would run at a third of the speed.
  let min = Infinity;
  let max = -Infinity;
  for (let index = 0, { length } = values; index < length; index++) {
    const value = values[index];
    if (value !== Math.floor(value)) return [least, Infinity];
    if (value > max) max = value;
    if (value < min) min = value;
  }
  return [Math.min(min, least), Math.max(max, most)];
}
