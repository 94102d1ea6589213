/**
 * Makes 32-bit words easy for gzip. Neighbours in spatial order are alike, so their differences are small;
 * those are stored with the sign in the lowest bit, one byte plane after another, without the planes that
 * hold only zeros.
 */
export function toPlanes(
  words: Uint32Array,
  bits: number,
  differences: boolean,
  planes: Uint8Array = new Uint8Array(words.length * 4),
): Uint8Array {
  const count = words.length;
  const unused = 32 - bits;
  let previous = 0;
  let used = 1;
  for (let at = 0; at < count; at++) {
    let word = words[at] | 0;
    if (differences) {
      const step = ((word - previous) << unused) >> unused;
      previous = word;
      word = (step << 1) ^ (step >> 31);
    }
    used |= word;
    planes[at] = word;
    planes[at + count] = word >>> 8;
    planes[at + count * 2] = word >>> 16;
    planes[at + count * 3] = word >>> 24;
  }
  return planes.subarray(0, count * (4 - (Math.clz32(used) >> 3)));
}

/** Undoes `toPlanes`. Bits above those that were stored are left for the narrower array to drop. */
export function fromPlanes(
  planes: Uint8Array,
  count: number,
  differences: boolean,
): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(count);
  words.set(planes.subarray(0, count));
  for (let start = count, shift = 8; start < planes.length; start += count, shift += 8) {
    for (let at = 0; at < count; at++) words[at] |= planes[start + at] << shift;
  }
  if (differences) {
    let previous = 0;
    for (let at = 0; at < count; at++) {
      previous = (previous + ((words[at] >>> 1) ^ -(words[at] & 1))) | 0;
      words[at] = previous;
    }
  }
  return words;
}

/** As `fromPlanes` for some places, in rising order. It reads no further than the last, and keeps nothing else. */
export function pickFromPlanes(
  planes: Uint8Array,
  count: number,
  differences: boolean,
  places: Uint32Array,
): Uint32Array<ArrayBuffer> {
  const [first, second, third, fourth] = [0, 1, 2, 3].map((plane) =>
    plane * count < planes.length ? planes.subarray(plane * count) : new Uint8Array(count),
  );
  const words = new Uint32Array(places.length);
  let at = 0;
  let value = 0;
  for (let picked = 0; picked < places.length; picked++) {
    for (const end = places[picked]; at <= end; at++) {
      const word = first[at] | (second[at] << 8) | (third[at] << 16) | (fourth[at] << 24);
      value = differences ? (value + ((word >>> 1) ^ -(word & 1))) | 0 : word;
    }
    words[picked] = value;
  }
  return words;
}
