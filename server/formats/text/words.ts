// Text is read four bytes at a time where that counts. A word has its first byte lowest.

let viewed: Uint8Array | undefined;
let view: DataView;

/** A reader asks for the same bytes many times in a row. */
export function viewOf(bytes: Uint8Array): DataView {
  if (bytes !== viewed) [viewed, view] = [bytes, new DataView(bytes.buffer, bytes.byteOffset, bytes.length)];
  return view;
}

/** The word at `at`, with ones in place of the bytes from `end` on. */
export function wordAt(bytes: DataView, at: number, end: number): number {
  const left = (end - at) | 0;
  if (left >= 4) return bytes.getInt32(at, true);
  return at + 4 <= bytes.byteLength
    ? bytes.getInt32(at, true) | (-1 << (left << 3))
    : lastWord(bytes, at, end);
}

function lastWord(bytes: DataView, at: number, end: number): number {
  let word = -1;
  for (let index = end - 1; index >= at; index--) word = (word << 8) | bytes.getUint8(index);
  return word;
}
