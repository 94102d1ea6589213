/** Undoes `toPlanes`. Bits above those that were stored are left for the narrower array to drop. */
export function fromPlanes(
  planes: Uint8Array,
  count: number,
  differences: boolean,
): Uint32Array<ArrayBuffer> {
  const words = new Int32Array(count);
  const width = planes.length / count;
  // A plane that is not stored reads the first again, and is masked away.
  const second = width > 1 ? count | 0 : 0;
  const third = width > 2 ? (2 * count) | 0 : 0;
  const fourth = width > 3 ? (3 * count) | 0 : 0;
  const stored = (-1 >>> (32 - 8 * width)) | 0;
  for (let at = 0, value = 0, { length } = words; at < length; at++) {
    const low = planes[at] | (planes[(second + at) | 0] << 8);
    const word = (low | (planes[(third + at) | 0] << 16) | (planes[(fourth + at) | 0] << 24)) & stored;
    value = differences ? (value + ((word >>> 1) ^ ((word << 31) >> 31))) | 0 : word;
    words[at] = value;
  }
  return new Uint32Array(words.buffer);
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
