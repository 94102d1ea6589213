/** Writes a text's hash of 64 bits to two words, from `place` on. It is no signature. */
export function hashText(text: string, words: Int32Array | number[], place: number): void {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x9e3779b1);
    first ^= first >>> 15;
    second = Math.imul(second + first, 0x85ebca6b);
    second ^= second >>> 13;
  }
  words[place] = first;
  words[place + 1] = second;
}

/** A short name for a long key, which tells apart the keys of one cache. */
export function digest(text: string): string {
  const words: number[] = [];
  hashText(text, words, 0);
  return words.map((word) => (word >>> 0).toString(36)).join('.');
}
