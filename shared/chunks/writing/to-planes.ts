import type { NumberArray } from '../../data/frame.ts';

/** Values pass through these in blocks, since the engine compiles a constant array's address and length into a loop. */
const BLOCK = 4096;
const words = new Int32Array(BLOCK + 4);
const blockPlanes = new Int32Array(BLOCK);
const blockBytes = new Uint8Array(blockPlanes.buffer);

/**
 * Makes whole numbers of up to 32 bits easy for gzip. Neighbours in spatial order are alike, so their differences are
 * small; those are stored with the sign in the lowest bit, one byte plane after another, without the planes that hold
 * only zeros.
 */
export function toPlanes(
  values: NumberArray,
  differences: boolean,
  planes: Uint8Array = new Uint8Array(values.byteLength),
): Uint8Array {
  const { length: count, BYTES_PER_ELEMENT: width } = values;
  let used = 1;
  for (let first = 0; first < count; first += BLOCK) {
    const length = Math.min(BLOCK, count - first);
    words.set(length < count ? values.subarray(first, first + length) : values);
    words[length] = words[length + 1] = words[length + 2] = words[length - 1];
    used |= splitBlock(length, differences, first > 0 ? values[first - 1] | 0 : 0, 32 - 8 * width);
    for (let plane = 0; plane < width; plane++)
      planes.set(blockBytes.subarray(plane * BLOCK, plane * BLOCK + length), plane * count + first);
  }
  return planes.subarray(0, count * (4 - (Math.clz32(used) >> 3)));
}

function fold(difference: number, unused: number): number {
  const step = (difference << unused) >> unused;
  return (step << 1) ^ (step >> 31);
}

/** Turns each four words into a word of each plane, and gives the bits that any of them has. */
function splitBlock(length: number, differences: boolean, before: number, unused: number): number {
  let previous = before | 0;
  let used = 0;
  for (let at = 0; at < length; at += 4) {
    let a = words[at];
    let b = words[at + 1];
    let c = words[at + 2];
    let d = words[at + 3];
    if (differences) {
      const last = d;
      d = fold(d - c, unused);
      c = fold(c - b, unused);
      b = fold(b - a, unused);
      a = fold(a - previous, unused);
      previous = last;
    }
    used |= a | b | c | d;
    const evenAb = (a & 0x00ff00ff) | ((b & 0x00ff00ff) << 8);
    const evenCd = (c & 0x00ff00ff) | ((d & 0x00ff00ff) << 8);
    const oddAb = ((a >> 8) & 0x00ff00ff) | (b & ~0x00ff00ff);
    const oddCd = ((c >> 8) & 0x00ff00ff) | (d & ~0x00ff00ff);
    const word = at >> 2;
    blockPlanes[word] = (evenAb & 0xffff) | (evenCd << 16);
    blockPlanes[word + BLOCK / 4] = (oddAb & 0xffff) | (oddCd << 16);
    blockPlanes[word + BLOCK / 2] = (evenAb >>> 16) | (evenCd & ~0xffff);
    blockPlanes[word + (3 * BLOCK) / 4] = (oddAb >>> 16) | (oddCd & ~0xffff);
  }
  return used;
}
