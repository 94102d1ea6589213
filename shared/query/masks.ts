/** A 1 or 0 for each ball of a chunk. Its buffer is padded with zeros, so that four balls are joined at once. */
export type Mask = Uint8Array;

export function createMask(count: number): Mask {
  return new Uint8Array(new ArrayBuffer(4 * Math.ceil(count / 4)), 0, count);
}

const wordsOf = (mask: Mask): Int32Array => new Int32Array(mask.buffer);

/** Changes `mask`, as the next two do. */
export function intersect(mask: Mask, other: Mask): Mask {
  const [words, others] = [wordsOf(mask), wordsOf(other)];
  for (let at = 0; at < words.length; at++) words[at] &= others[at];
  return mask;
}

export function unite(mask: Mask, other: Mask): Mask {
  const [words, others] = [wordsOf(mask), wordsOf(other)];
  for (let at = 0; at < words.length; at++) words[at] |= others[at];
  return mask;
}

export function copyMask(mask: Mask): Mask {
  const copy = createMask(mask.length);
  copy.set(mask);
  return copy;
}

export function invert(mask: Mask): Mask {
  const words = wordsOf(mask);
  for (let at = 0; at < words.length; at++) words[at] ^= 0x01010101;
  new Uint8Array(mask.buffer).fill(0, mask.length);
  return mask;
}

export function countMarked(mask: Mask): number {
  const words = wordsOf(mask);
  let count = 0;
  // The product's top byte is the sum of the word's four.
  for (let at = 0; at < words.length; at++) count += Math.imul(words[at], 0x01010101) >>> 24;
  return count;
}

/** Room for a chunk's balls, which is used again and again. */
let places = new Uint32Array();

/** The places of the marks that are set. */
export function markedBalls(marks: Uint8Array): Uint32Array {
  if (places.length < marks.length) places = new Uint32Array(marks.length);
  const balls = places;
  let filled = 0;
  for (let ball = 0; ball < marks.length; ball++) {
    balls[filled] = ball;
    filled += marks[ball];
  }
  return balls.slice(0, filled);
}

/** The first marked ball after this one, or -1. The library's search is the quicker across a gap. */
export function nextMarked(mask: Mask, ball: number): number {
  return ball + 1 < mask.length && mask[ball + 1] === 1 ? ball + 1 : mask.indexOf(1, ball + 1);
}
