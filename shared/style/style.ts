import * as v from 'valibot';

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));
const range = v.tuple([finite, finite]);
const text = v.pipe(v.string(), v.maxLength(1000));

export const vectorSchema = v.pipe(v.tuple([finite, finite, finite]), v.readonly());
export const hexColourSchema = v.pipe(v.string(), v.regex(/^#[0-9a-f]{6}$/i));

export const COLOUR_MAPS = ['viridis', 'turbo', 'plasma', 'inferno', 'cividis', 'blue-red', 'grey'] as const;

const colourSchema = v.variant('by', [
  v.strictObject({ by: v.literal('fixed'), colour: hexColourSchema }),
  v.strictObject({ by: v.literal('element') }),
  v.strictObject({ by: v.literal('file') }),
  v.strictObject({ by: v.literal('class'), column: text }),
  v.strictObject({
    by: v.literal('value'),
    column: text,
    map: v.optional(v.picklist(COLOUR_MAPS)),
    range: v.optional(range),
  }),
]);

const sizeSchema = v.variant('by', [
  v.strictObject({ by: v.literal('fixed'), radius: positive }),
  v.strictObject({ by: v.literal('element') }),
  v.strictObject({ by: v.literal('file') }),
  v.strictObject({ by: v.literal('value'), column: text, range: v.optional(range) }),
]);

const filterSchema = v.variant('by', [
  v.strictObject({ by: v.literal('range'), column: text, range }),
  v.strictObject({ by: v.literal('class'), column: text, hidden: v.pipe(v.array(text), v.maxLength(1000)) }),
]);

/**
 * How a layer looks. A field that is absent or null takes the default for the layer's kind of data.
 * A `column` is one of the file's, an axis by its name, or `speed` where there are velocities.
 */
export const styleSchema = v.strictObject({
  hidden: v.nullish(v.boolean()),
  colour: v.nullish(colourSchema),
  size: v.nullish(sizeSchema),
  /** Multiplies every radius. */
  scale: v.nullish(positive),
  opacity: v.nullish(v.pipe(finite, v.minValue(0), v.maxValue(1))),
  /** A ball shows when it passes all of them. */
  filters: v.nullish(v.pipe(v.array(filterSchema), v.maxLength(32))),
  /** Only balls centred in this box show, in the file's coordinates. A slab is a box narrow along one axis. */
  cut: v.nullish(v.strictObject({ min: vectorSchema, max: vectorSchema })),
  bonds: v.nullish(v.boolean()),
  backbone: v.nullish(v.boolean()),
  cell: v.nullish(v.boolean()),
  axes: v.nullish(v.boolean()),
  /** Paints the balls far to near in the projection's order, as translucent layers always are. */
  sorted: v.nullish(v.boolean()),
  /** Interpolates between frames. */
  smooth: v.nullish(v.boolean()),
  /** How many frames of trail follow selected balls. */
  trails: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(200))),
});

export type Style = v.InferOutput<typeof styleSchema>;
