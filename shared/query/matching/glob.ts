import type { Pattern } from '../predicate.ts';

/** Makes text match only itself. */
export function escapeGlob(text: string): string {
  return text.replace(/[*?[]/g, '[$&]');
}

/** A set of characters, with its members, or else one character. */
const TOKEN = /\[([^\]]+)\]|./gsu;

const literally = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function characterSet(members: string): string {
  const ranges = [...members.replace(/^!(?=.)/s, '').matchAll(/(.)(?:-(.))?/gsu)].map(
    ([, from, to = from]) =>
      (from.codePointAt(0) ?? 0) <= (to.codePointAt(0) ?? 0) ? `${literally(from)}-${literally(to)}` : '',
  );
  return `[${/^!./s.test(members) ? '^' : ''}${ranges.join('')}]`;
}

/**
 * The stretches between stars are found one after another, each at its first place. None of them repeats or
 * branches, so no glob can make the search backtrack.
 */
export function compileGlob({ glob, anyCase }: Pattern): (text: string) => boolean {
  const sources = [''];
  for (const [token, members] of glob.matchAll(TOKEN)) {
    if (token === '*') sources.push('');
    else
      sources[sources.length - 1] += members ? characterSet(members) : token === '?' ? '.' : literally(token);
  }
  const last = sources.length - 1;
  const stretches = sources.flatMap((source, place) =>
    source === '' && last > 0
      ? []
      : new RegExp(
          `${place === 0 ? '^' : ''}${source}${place === last ? '$' : ''}`,
          anyCase ? 'gisu' : 'gsu',
        ),
  );
  return (text) => {
    let at = 0;
    for (const stretch of stretches) {
      stretch.lastIndex = at;
      if (!stretch.test(text)) return false;
      at = stretch.lastIndex;
    }
    return true;
  };
}

/** False when no text of only these characters fits. */
export function mayFit({ glob, anyCase }: Pattern, characters: string): boolean {
  const tokens = [...new Set(glob.match(TOKEN))];
  return tokens.every((token) => compileGlob({ glob: `*${token}*`, anyCase })(characters));
}
