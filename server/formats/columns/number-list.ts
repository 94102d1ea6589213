import type { NumberArray } from '#shared/balls/frame';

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

  push(value: number): void {
    if (this.#used === this.#page.length) this.#storePage();
    this.#page[this.#used++] = value;
  }

  /** Empties the list into the narrowest array that holds every value exactly. */
  narrowest(): NumberArray {
    this.#storePage();
    return this.#moveTo(this.#narrowArray(this.#stored));
  }

  /** Empties the list into a float64 array. */
  floats(): Float64Array {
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
    const page = this.#page;
    const used = this.#used;
    let min = this.#min;
    let max = this.#max;
    for (let index = 0; index < used && max !== Infinity; index++) {
      const value = page[index];
      if (value !== Math.floor(value)) max = Infinity;
      else if (value > max) max = value;
      else if (value < min) min = value;
    }
    this.#min = min;
    this.#max = max;
    const stored = this.#narrowArray(used);
    stored.set(page.subarray(0, used));
    this.#pages.push(stored);
    this.#stored += used;
    this.#used = 0;
    if (used === page.length && used < PAGE_LENGTH)
      this.#page = new Float64Array(Math.min(used * 8, PAGE_LENGTH));
  }
}
