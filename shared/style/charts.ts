import * as v from 'valibot';
import { marked } from '../chunks/marks.ts';
import { MAX_QUERY_LENGTH } from '../query/predicate.ts';

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));
const text = v.pipe(v.string(), v.maxLength(1000));
const query = v.pipe(v.string(), v.maxLength(MAX_QUERY_LENGTH));
const planPoint = v.tuple([finite, finite]);

export const MOST_CHARTS = 12;
/** Of a path or an outline. */
export const MOST_CORNERS = 200;

/** The centre of a query's balls, or one ball. */
const placeSchema = v.union([query, v.strictObject({ id: v.union([finite, text]) })]);

const drawnBallSchema = v.strictObject({
  layer: marked(text, { record: 'layers' }),
  id: v.union([finite, text]),
  copy: v.optional(text),
});

/** Something that has one number in each frame. */
export const quantitySchema = v.variant('of', [
  /** Two places make a distance, three an angle and four a dihedral. */
  v.strictObject({
    of: v.literal('measurement'),
    at: v.pipe(v.array(placeSchema), v.minLength(2), v.maxLength(4)),
  }),
  v.strictObject({
    of: v.picklist(['path', 'area']),
    at: v.pipe(v.array(placeSchema), v.minLength(2), v.maxLength(MOST_CORNERS)),
  }),
  /** A measurement between layers or copies, as they are placed. */
  v.strictObject({
    of: v.literal('drawn'),
    kind: v.optional(v.picklist(['path', 'area'])),
    balls: v.pipe(v.array(drawnBallSchema), v.minLength(2), v.maxLength(MOST_CORNERS)),
  }),
  v.strictObject({ of: v.literal('value'), name: text }),
  v.strictObject({ of: v.literal('count'), where: v.optional(query) }),
  v.strictObject({ of: v.literal('mean'), column: text, where: v.optional(query) }),
  v.strictObject({ of: v.literal('rmsd'), where: v.optional(query) }),
]);

/** An upright slice between two points in the file's x and y. Its width is in the layer's unit of length. */
export const sliceEntries = { from: planPoint, to: planPoint, width: positive };

export const chartSchema = v.variant('kind', [
  v.strictObject({
    kind: v.literal('distribution'),
    column: text,
    /** Bins of equal ratio. */
    log: v.optional(v.boolean()),
  }),
  v.strictObject({ kind: v.literal('makeup') }),
  v.strictObject({ kind: v.literal('series'), quantity: quantitySchema, title: v.optional(text) }),
  v.strictObject({
    kind: v.literal('section'),
    ...sliceEntries,
    /** How much taller a length is drawn than it is wide. Without one, the points fill the chart. */
    exaggeration: v.optional(positive),
  }),
]);

export type Quantity = v.InferOutput<typeof quantitySchema>;
export type DrawnQuantity = Extract<Quantity, { of: 'drawn' }>;
export type Place = v.InferOutput<typeof placeSchema>;
export type Chart = v.InferOutput<typeof chartSchema>;
export type ChartOf<Kind extends Chart['kind']> = Extract<Chart, { kind: Kind }>;
export type Slice = Pick<ChartOf<'section'>, 'from' | 'to' | 'width'>;
