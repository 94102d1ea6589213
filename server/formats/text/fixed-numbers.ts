import * as characters from './characters.ts';
import { parsePadded } from './decimal.ts';

// The engine folds a module's own constants into hot loops, but not imported ones.
const { MINUS, POINT, SPACE } = characters;
const ZEROS = 0x30303030;
const SPACES = 0x20202020;

/** The number that four digits spell, in a word that has been rid of its zeros' bits. */
function spelledBy(word: number): number {
  const pairs = (Math.imul(word, 10) + (word >>> 8)) & 0x00ff00ff;
  return (Math.imul(pairs, 100) + (pairs >>> 16)) & 0xffff;
}

/** The top bit of each byte of such a word that is no digit. */
function nonDigits(word: number): number {
  return ((word + 0x76767676) | word) & 0x80808080;
}

/** Four characters as a whole number without its sign, or -1. Spaces may come first, and the last of them may be a minus. */
function parseWord(text: number): number {
  const word = text ^ ZEROS;
  // Nothing here depends on the number's length, which the processor would often guess wrongly.
  const blank = 32 - Math.clz32(nonDigits(word));
  const before = text & ~(-1 << blank);
  const spaces = SPACES & ~(-1 << blank);
  const signed = spaces ^ ((((MINUS ^ SPACE) << 24) >>> 1) >>> (31 - blank));
  const isPlain = Number(before === spaces) | Number(before === signed);
  return blank < 32 && isPlain === 1 ? spelledBy(word & (-1 << blank)) : -1;
}

/**
 * Reads a field of fixed width into `values[slot]`. It is quickest where the point has its usual place, with up to
 * four characters before it and two or three after.
 */
export function scanFixed(
  bytes: Buffer,
  words: DataView,
  start: number,
  point: number,
  end: number,
  values: Float64Array,
  slot: number,
): void {
  const decimals = end - point - 1;
  if (decimals >= 2 && bytes[point] === POINT) {
    const outside = ~(-1 << ((4 - point + start) << 3));
    const before = (words.getInt32(point - 4, true) & ~outside) | (SPACES & outside);
    const whole = parseWord(before);
    const after = (words.getInt32(end - 4, true) ^ ZEROS) & (-1 << ((4 - decimals) << 3));
    if (whole >= 0 && nonDigits(after) === 0) {
      // Among spaces and digits, only a minus has this bit and lacks the one above.
      const negative = Number((before & ~(before >> 1) & 0x08080808) !== 0);
      const power = decimals === 2 ? 100 : 1000;
      values[slot] = (1 - 2 * negative) * ((whole * power + spelledBy(after)) / power);
      return;
    }
  }
  values[slot] = parsePadded(bytes, start, end);
}
