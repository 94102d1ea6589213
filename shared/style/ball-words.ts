import type { Description } from '../data/description.ts';

const WORDS: Record<Description['kind'], string> = {
  molecule: 'atom',
  particles: 'particle',
  scan: 'point',
  table: 'row',
};

/** The data's own word for so many of its balls. Kinds that are counted together are plain balls. */
export function ballWord(kinds: Description['kind'] | readonly Description['kind'][], count = 2): string {
  const [kind, other] = new Set([kinds].flat());
  const word = kind && !other ? WORDS[kind] : 'ball';
  return count === 1 ? word : `${word}s`;
}
