import { SPACE, ZERO } from '../../text/characters.ts';

/** A chain's end takes a serial, and so may atoms that were deleted. */
const LARGEST_STEP = 3;

/** The value of a field that is all digits after its spaces, or else NaN. */
function plainNumber(bytes: Buffer, start: number, end: number): number {
  let index = start;
  while (index < end && bytes[index] === SPACE) index++;
  const first = index;
  let value = 0;
  for (; index < end && (bytes[index] - ZERO) >>> 0 <= 9; index++) value = value * 10 + bytes[index] - ZERO;
  return index === end && index > first ? value : Number.NaN;
}

function hybrid36(text: string): number {
  if (/^ *-?\d+ *$/.test(text)) return Number(text);
  if (!/^([A-Z][A-Z\d]+|[a-z][a-z\d]+)$/.test(text)) return Number.NaN;
  const block = 36 ** (text.length - 1);
  return Number.parseInt(text, 36) - 10 * block + 10 ** text.length + (text[0] >= 'a' ? 26 * block : 0);
}

/**
 * Serials or residue numbers, which may outgrow their columns. After 99999 a file goes on in hybrid-36 (A0000,
 * with A000G after A000F), in OpenMM's hexadecimal (A0000, with A0010 after A000F) or in VMD's (186a0).
 * Only the step from one number to the next tells these apart.
 */
export class Numbering {
  readonly #width: number;
  readonly #greatestDecimal: number;
  #last = Number.NaN;
  /** What to add to the hexadecimal reading, once the file has shown that it counts so. */
  #offset: number | undefined;

  constructor(width: number) {
    this.#width = width;
    this.#greatestDecimal = 10 ** width - 1;
  }

  /** The number of the next atom. */
  next(bytes: Buffer, start: number, end: number): number {
    const plain = plainNumber(bytes, start, end);
    const isSettled = plain >= 0 && (!(this.#last >= this.#greatestDecimal) || plain > this.#greatestDecimal);
    this.#last = isSettled ? plain : this.#overflowed(bytes.toString('latin1', start, end));
    return this.#last;
  }

  /** A number that refers to an atom or residue, as in CONECT. */
  valueOf(text: string): number {
    const isHexadecimal = this.#offset !== undefined && /^(?!\d+$)[\da-f]+$/i.test(text);
    return isHexadecimal ? Number.parseInt(text, 16) + (this.#offset ?? 0) : hybrid36(text);
  }

  #overflowed(text: string): number {
    const last = this.#last;
    const usual = this.valueOf(text);
    const isNext = (value: number): boolean => value >= last && value <= last + LARGEST_STEP;
    if (isNext(usual) || !/^ *[\da-f]+$/i.test(text)) return usual;
    const span = 16 ** this.#width;
    const shifted = this.#greatestDecimal + 1 - (10 * span) / 16;
    const possible = /[a-f]/.test(text) ? [0] : [0, shifted];
    for (const offset of this.#offset === undefined ? possible : [this.#offset]) {
      const first = Number.parseInt(text, 16) + offset;
      // OpenMM starts again from 0 after FFFFF.
      const value = offset === 0 ? first : first + Math.ceil((last - first) / span) * span;
      if (value <= this.#greatestDecimal || !isNext(value)) continue;
      this.#offset = offset;
      return value;
    }
    return usual;
  }
}
