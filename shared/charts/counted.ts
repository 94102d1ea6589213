import * as v from 'valibot';
import { hashSchema } from '../chunks/marks.ts';
import { allOf, anyOf, EVERYTHING, inSet, not, type Predicate } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import type { AskedLayer } from '../room/ask.ts';
import type { Selection } from '../room/records.ts';
import { passingColumnFilter, withinCut } from '../style/filters.ts';
import { MOST_PARTS, querySchema, styleSchema } from '../style/style.ts';

const members = { ids: v.optional(hashSchema), query: v.optional(querySchema) };

/** The fields of a question that say which balls count. */
export const countedEntries = {
  /** Without it, every ball. */
  where: v.optional(v.string()),
  /** These two as in a style. What they hide is not counted. */
  filters: styleSchema.entries.filters,
  cut: styleSchema.entries.cut,
  /** Only the balls that are in one of these. */
  parts: v.optional(v.pipe(v.array(v.strictObject(members)), v.maxLength(MOST_PARTS))),
  /** In place of the room's highlights. Those that isolate or hide count as filters. */
  selections: v.optional(
    v.pipe(
      v.array(v.strictObject({ ...members, effect: v.picklist(['highlight', 'isolate', 'hide']) })),
      v.maxLength(1000),
    ),
  ),
};

export type Counted = v.InferOutput<v.ObjectSchema<typeof countedEntries, undefined>>;

/** As in the picture, a rule that cannot be read is left out. */
async function readAll<Rule>(
  rules: readonly Rule[],
  read: (rule: Rule) => Predicate | Promise<Predicate>,
): Promise<Predicate[]> {
  const predicates: Predicate[] = [];
  for (const rule of rules) {
    try {
      predicates.push(await read(rule));
    } catch (error) {
      if (!(error instanceof QueryError)) throw error;
    }
  }
  return predicates;
}

export function selectionsThat(
  effect: Selection['effect'],
  { selections = [] }: Counted,
  asked: AskedLayer,
): Promise<Predicate[]> {
  return readAll(
    selections.filter((selection) => selection.effect === effect),
    asked.predicateOf,
  );
}

export async function countedBy(question: Counted, asked: AskedLayer): Promise<Predicate> {
  const { where, filters, cut, parts } = question;
  const { description } = asked.source.dataset;
  const read = async (query?: string): Promise<Predicate> =>
    query?.trim() ? asked.parse(query) : EVERYTHING;
  const passing = await readAll(filters ?? [], (filter) =>
    filter.by === 'query' ? read(filter.query) : passingColumnFilter(filter, asked.frame, description),
  );
  const inParts = await readAll(parts ?? [{}], async ({ ids, query }) =>
    allOf(await read(query), ids ? asked.predicateOf({ ids }) : EVERYTHING),
  );
  const drawnInCut = cut && asked.drawnWithin?.(cut);
  return allOf(
    await read(where),
    drawnInCut ? inSet(await drawnInCut()) : withinCut(cut, description),
    ...passing,
    ...(await selectionsThat('isolate', question, asked)),
    ...(await selectionsThat('hide', question, asked)).map(not),
    anyOf(...inParts),
  );
}
