import type { Column } from '../data/frame.ts';
import type { BallSet } from '../query/ball-set.ts';
import { findMatches, matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { parseQuery } from '../query/parse.ts';
import { allOf, anyOf, EVERYTHING, inSet, mentions, NOTHING, type Predicate } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { inAll, type Marks, outside } from '../style/ball-marks.ts';
import { passingColumnFilter } from '../style/filters.ts';
import type { Filter } from '../style/style.ts';
import type { MarkedSelection, Membership, Wanted } from './membership.ts';

/**
 * Each chunk is answered once for all that is drawn from it. Only what takes the whole frame to answer goes into the
 * source's cache, which a dragged slider would otherwise fill with masks that nobody wants again.
 */
export function markMatches(predicate: Predicate, scope: QueryScope): Marks {
  const matches = matchPredicate(predicate, scope);
  const answers: (Promise<Column> | undefined)[] = [];
  return (chunk) => {
    const { key, load } = matches.mask(chunk);
    const asColumn = async (): Promise<Column> => ({ kind: 'number', values: await load() });
    function answer(): Promise<Column> {
      answers[chunk] ??= (matches.local ? asColumn() : scope.source.load({ key, load: asColumn })).catch(
        (error) => {
          answers[chunk] = undefined;
          throw error;
        },
      );
      return answers[chunk];
    }
    return { key, load: answer };
  };
}

/** Puts a predicate in the place of the word `selected`, so that selections by query count as well. */
export function withSelected(predicate: Predicate, selected: Predicate): Predicate {
  if (predicate.kind === 'selected') return selected;
  if (!('of' in predicate)) return predicate;
  const { of } = predicate;
  const inner = 'kind' in of ? withSelected(of, selected) : of.map((each) => withSelected(each, selected));
  return { ...predicate, of: inner } as Predicate;
}

export function highlighted(selections: readonly MarkedSelection[]): Predicate {
  return anyOf(...selections.flatMap(({ effect, predicate }) => (effect === 'highlight' ? predicate : [])));
}

export async function matchMembership(wanted: Wanted, scope: QueryScope): Promise<Membership> {
  const { frame, source } = scope;
  const { description } = source.dataset;
  const errors = new Map<string, string>();

  async function read(query: string | null | undefined, selected: Predicate): Promise<Predicate | undefined> {
    if (!query?.trim()) return EVERYTHING;
    try {
      const predicate = withSelected(parseQuery(query, vocabularyOf(frame, description)), selected);
      // Whether a bare word is some ball's text or a mistake shows only in the data.
      if (mentions(predicate, 'first') && frame.count > 0) await markMatches(predicate, scope)(0).load();
      return predicate;
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
      errors.set(query, error.message);
      return undefined;
    }
  }

  async function pick(
    { query, ids, balls }: { query?: string | null; ids?: string | null; balls?: BallSet },
    selected: Predicate,
  ): Promise<Predicate | undefined> {
    const [matching, set] = [await read(query, selected), ids ? wanted.sets.get(ids) : balls];
    if (!matching || (ids && !set)) return undefined;
    return set ? allOf(matching, inSet(set)) : matching;
  }

  async function filterBy(filter: Filter, selected: Predicate): Promise<Predicate | undefined> {
    if (filter.by === 'query') return read(filter.query, selected);
    return passingColumnFilter(filter, frame, description);
  }

  const mark = (predicate: Predicate = EVERYTHING): Marks | undefined =>
    predicate === EVERYTHING ? undefined : markMatches(predicate, scope);

  const selections: MarkedSelection[] = [];
  for (const selection of wanted.selections) {
    const predicate = await pick(selection, NOTHING);
    if (!predicate) continue;
    const findIds = async (): Promise<Column> =>
      (predicate.kind === 'set' ? (predicate.balls as BallSet) : await findMatches(predicate, scope)).ids();
    selections.push({ ...selection, predicate, marks: markMatches(predicate, scope), findIds });
  }
  const selected = highlighted(selections);
  const [parts, filters] = await Promise.all([
    Promise.all(wanted.parts.map(async ({ given }) => (await pick(given, selected)) ?? NOTHING)),
    Promise.all(wanted.filters.map(async (filter) => mark(await filterBy(filter, selected)))),
  ]);
  const kept = selections.flatMap(({ effect, marks }) =>
    effect === 'highlight' ? [] : effect === 'isolate' ? marks : outside(marks),
  );
  return {
    parts: parts.map((predicate) => ({ predicate, marks: mark(predicate) })),
    selections,
    passing: (ignored) => inAll(...filters.filter((_, place) => !ignored?.(wanted.filters[place])), ...kept),
    errors,
    mark: (predicate) => markMatches(predicate, scope),
  };
}
