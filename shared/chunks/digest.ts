/** A short name for a long key, of 64 bits. It tells apart the keys of one cache, and is no signature. */
export function digest(text: string): string {
  let [first, second] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x9e3779b1);
    first ^= first >>> 15;
    second = Math.imul(second + first, 0x85ebca6b);
    second ^= second >>> 13;
  }
  return `${(first >>> 0).toString(36)}.${(second >>> 0).toString(36)}`;
}
