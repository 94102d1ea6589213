import type { Counted } from '../charts/counted.ts';
import { predicateKey } from '../query/evaluate.ts';
import { parseQuery } from '../query/parse.ts';
import { mentions } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import { labelsQuery, quoteName } from '../query/quote.ts';
import { findTerm, type Vocabulary } from '../query/vocabulary.ts';

const between = (column: string, ends: readonly number[]): string =>
  `${quoteName(column)} ${Math.min(...ends)} to ${Math.max(...ends)}`;

function listConditions(
  { where, filters, cut, parts, selections = [] }: Counted,
  words: Vocabulary,
): string[] {
  const passing = (filters ?? []).flatMap((filter) => {
    if (filter.by === 'query') return filter.query;
    if (!findTerm({ ...words, aliases: [] }, filter.column)) return [];
    if (filter.by === 'range') return between(filter.column, filter.range);
    return filter.hidden.length > 0 ? `not ${labelsQuery(filter.column, filter.hidden)}` : [];
  });
  const inCut = words.description.axes.flatMap((name, axis) =>
    cut && name ? between(name, [cut.min[axis], cut.max[axis]]) : [],
  );
  const inParts = parts?.every(({ query }) => query?.trim())
    ? parts.map(({ query }) => `(${query})`).join(' or ') || 'none'
    : '';
  const kept = selections.flatMap(({ effect, query = '' }) =>
    effect === 'highlight' ? [] : effect === 'hide' ? `not (${query})` : query,
  );
  return [where ?? '', ...kept, ...inCut, inParts, ...passing].filter((text) => text.trim());
}

/** The same balls as one query. There is none if they rest on listed ids, or if it would be too long. */
export function shownQuery(counted: Counted, words: Vocabulary): string | undefined {
  if ([...(counted.parts ?? []), ...(counted.selections ?? [])].some(({ ids }) => ids)) return undefined;
  try {
    const tests = listConditions(counted, words).map((text) => {
      const predicate = parseQuery(text, words);
      return { text, keys: (predicate.kind === 'and' ? predicate.of : [predicate]).map(predicateKey) };
    });
    // An isolated lasso repeats all that showed when it was drawn, so each further one would double the length.
    const known = new Set<string>();
    const needed = tests
      .sort((a, b) => b.keys.length - a.keys.length)
      .filter(({ keys }) => {
        const fresh = keys.filter((key) => !known.has(key));
        for (const key of fresh) known.add(key);
        return fresh.length > 0;
      });
    const query = needed.map(({ text }) => `(${text})`).join(' and ') || 'all';
    return mentions(parseQuery(query, words), 'selected') ? undefined : query;
  } catch (error) {
    if (error instanceof QueryError) return undefined;
    throw error;
  }
}
