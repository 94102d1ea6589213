/** A count as people say it: 2,713, then 45k, 1.0M and 12M. */
export function formatCount(count: number): string {
  if (count < 10_000) return count.toLocaleString('en');
  if (count < 999_500) return `${Math.round(count / 1000)}k`;
  return `${(count / 1e6).toFixed(count < 9_950_000 ? 1 : 0)}M`;
}

/** `1 ball`, `45k balls`, or when exact `45,200 balls`. */
export function countOf(count: number, noun: string, exact = false): string {
  return `${exact ? count.toLocaleString('en') : formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}
