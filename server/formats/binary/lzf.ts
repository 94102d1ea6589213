/** Three bytes can repeat at most 264. */
const MOST_EXPANSION = 88;

/** Expands LZF to exactly `length` bytes, or gives nothing if the data is damaged. */
export function expandLzf(packed: Uint8Array, length: number): Buffer | undefined {
  if (length > packed.length * MOST_EXPANSION) return undefined;
  const plain = Buffer.alloc(length);
  let read = 0;
  let written = 0;
  while (read < packed.length && written < length) {
    const control = packed[read++];
    if (control < 32) {
      for (let left = control + 1; left > 0; left--) plain[written++] = packed[read++];
      continue;
    }
    const repeated = 2 + (control >> 5) + (control >> 5 === 7 ? packed[read++] : 0);
    let from = written - ((control & 31) << 8) - packed[read++] - 1;
    if (!(from >= 0)) return undefined;
    for (let left = repeated; left > 0; left--) plain[written++] = plain[from++];
  }
  return read === packed.length && written === length ? plain : undefined;
}
