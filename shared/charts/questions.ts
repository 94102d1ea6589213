import * as v from 'valibot';
import { finite, whole } from '../data/number-schemas.ts';
import { anyOf } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import { type AskedLayer, noSuchFrame } from '../room/ask.ts';
import { type DrawnQuantity, quantitySchema, sliceEntries } from '../style/charts.ts';
import { querySchema, styleSchema } from '../style/style.ts';
import { countedBy, countedEntries, selectionsThat } from './counted.ts';
import { type Distribution, findDistribution } from './distribution.ts';
import { findMakeup, type Makeup } from './makeup.ts';
import type { Population } from './population.ts';
import { findProfile, type Profile } from './section.ts';
import { findSeries, type Series } from './series.ts';

const populationEntries = {
  frame: v.optional(whole),
  ...countedEntries,
  /** By default, what is highlighted. */
  selected: v.optional(querySchema),
};

const edgesSchema = v.pipe(
  v.array(finite),
  v.minLength(2),
  v.maxLength(10_001),
  v.check((edges) => edges.every((edge, at) => at === 0 || edge > edges[at - 1]), 'Edges must rise'),
);

/** What can be asked of a layer, in the page and of the server alike. */
export const questionSchemas = {
  distribution: v.strictObject({
    ...populationEntries,
    column: v.string(),
    log: v.optional(v.boolean()),
    classes: v.optional(v.boolean()),
    edges: v.optional(edgesSchema),
  }),
  makeup: v.strictObject(populationEntries),
  section: v.strictObject({ ...populationEntries, ...sliceEntries, colour: styleSchema.entries.colour }),
  series: v.strictObject({
    quantity: quantitySchema,
    /** The first and the last. By default, all. */
    frames: v.optional(
      v.pipe(
        v.tuple([whole, whole]),
        v.check(([first, last]) => first <= last, 'The first frame must not come after the last'),
      ),
    ),
  }),
};

export type Topic = keyof typeof questionSchemas;
export type QuestionOn<Name extends Topic> = v.InferOutput<(typeof questionSchemas)[Name]>;

export interface Answers {
  distribution: Distribution;
  makeup: Makeup;
  section: Profile;
  series: Series;
}

export async function populationOf(question: QuestionOn<'makeup'>, asked: AskedLayer): Promise<Population> {
  const { selected, selections } = question;
  return {
    ...asked,
    counted: await countedBy(question, asked),
    chosen:
      selections && !selected
        ? anyOf(...(await selectionsThat('highlight', question, asked)))
        : await asked.parse(selected ?? 'selected'),
  };
}

const ANSWERS: {
  [Name in Topic]: (question: QuestionOn<Name>, asked: AskedLayer) => Promise<Answers[Name]>;
} = {
  distribution: async (question, asked) => findDistribution(await populationOf(question, asked), question),
  makeup: async (question, asked) => findMakeup(await populationOf(question, asked)),
  section: async (question, asked) =>
    findProfile(await populationOf(question, asked), question, question.colour ?? undefined),
  async series({ quantity, frames: [first, last] = [0, Infinity] }, asked) {
    const { frameCount } = asked.source.dataset;
    if (first >= frameCount) throw new QueryError(noSuchFrame(first, frameCount));
    return findSeries(quantity, asked, first, Math.min(last, frameCount - 1));
  },
};

export function answer<Name extends Topic>(
  topic: Name,
  question: QuestionOn<Name>,
  asked: AskedLayer,
): Promise<Answers[Name]> {
  return ANSWERS[topic](question, asked);
}

/** Whether it takes a scene of the room, and not one layer's data, to answer. */
export function isDrawn(
  question: QuestionOn<Topic>,
): question is QuestionOn<'series'> & { quantity: DrawnQuantity } {
  return 'quantity' in question && question.quantity.of === 'drawn';
}
