import * as v from 'valibot';
import { idsBlobSchema } from '../chunks/marks.ts';
import { MAX_QUERY_LENGTH } from '../query/predicate.ts';
import { chartSchema, MOST_CHARTS } from './charts.ts';

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));
const range = v.tuple([finite, finite]);
const text = v.pipe(v.string(), v.maxLength(1000));
const opacity = v.pipe(finite, v.minValue(0), v.maxValue(1));

export const MOST_REPEATS = 50;
const repeats = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MOST_REPEATS));

export const querySchema = v.pipe(v.string(), v.maxLength(MAX_QUERY_LENGTH));
export const vectorSchema = v.pipe(v.tuple([finite, finite, finite]), v.readonly());
export const hexColourSchema = v.pipe(v.string(), v.regex(/^#[0-9a-f]{6}$/i));

export const COLOUR_MAPS = ['viridis', 'turbo', 'plasma', 'inferno', 'cividis', 'blue-red', 'grey'] as const;

const colourSchema = v.variant('by', [
  v.strictObject({ by: v.literal('fixed'), colour: hexColourSchema }),
  /** A colour of its own for `carbon` tells one molecule from those round it. */
  v.strictObject({ by: v.literal('element'), carbon: v.optional(hexColourSchema) }),
  v.strictObject({ by: v.literal('file') }),
  /** By helix, strand and coil. */
  v.strictObject({ by: v.literal('structure') }),
  /** From the start of each chain to its end. */
  v.strictObject({ by: v.literal('sequence') }),
  v.strictObject({
    by: v.literal('class'),
    column: text,
    /** By label. The other classes keep their automatic colours. */
    colours: v.optional(v.pipe(v.record(text, hexColourSchema), v.maxEntries(1000))),
    /** Whether each class's name stands on its cluster. By default it does in a flat plot. */
    names: v.optional(v.boolean()),
  }),
  v.strictObject({
    by: v.literal('value'),
    column: text,
    map: v.optional(v.picklist(COLOUR_MAPS)),
    /** Equal ratios get equal steps. Values that are not above 0 get the first colour. */
    log: v.optional(v.boolean()),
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
  v.strictObject({ by: v.literal('query'), query: querySchema }),
]);

export const MOST_LABELLED_COPIES = 32;

const labelsSchema = v.variant('by', [
  v.strictObject({
    by: v.literal('residue'),
    /** The copies of an assembly or a cell that get them. The empty name, which is the default, is the file's atoms. */
    copies: v.optional(v.pipe(v.array(text), v.maxLength(MOST_LABELLED_COPIES))),
  }),
  v.strictObject({ by: v.literal('id') }),
  v.strictObject({ by: v.literal('value'), column: text }),
]);

export const SHAPE_NAMES = ['balls', 'sticks', 'ball-and-stick', 'trace', 'cartoon', 'contacts'] as const;
export const MOST_PARTS = 32;

/** Some of a layer's balls, drawn in one way. What it leaves out comes from the layer. */
const partSchema = v.strictObject({
  name: v.pipe(v.string(), v.maxLength(256)),
  /** With neither a query nor ids, the part has every ball. With both, it has those that are in both. */
  query: v.nullish(querySchema),
  /** A blob with the balls' ids. */
  ids: v.nullish(idsBlobSchema),
  shape: v.picklist(SHAPE_NAMES),
  colour: v.nullish(colourSchema),
  size: v.nullish(sizeSchema),
  /** Multiplies the part's radii, as the layer's scale then does too. Each shape has a default. */
  scale: v.nullish(positive),
  opacity: v.nullish(opacity),
  labels: v.nullish(labelsSchema),
  hidden: v.nullish(v.boolean()),
});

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
  opacity: v.nullish(opacity),
  /** What is drawn. Without a list, it follows from the kind of data, `bonds` and `backbone`. */
  parts: v.nullish(v.pipe(v.array(partSchema), v.maxLength(MOST_PARTS))),
  /** A ball shows when it passes all of them. */
  filters: v.nullish(v.pipe(v.array(filterSchema), v.maxLength(32))),
  /** Only balls centred in this box show, in the file's coordinates. A slab is a box narrow along one axis. */
  cut: v.nullish(v.strictObject({ min: vectorSchema, max: vectorSchema })),
  bonds: v.nullish(v.boolean()),
  backbone: v.nullish(v.boolean()),
  cell: v.nullish(v.boolean()),
  axes: v.nullish(v.boolean()),
  /** Which image of a periodic cell each ball is drawn in: the file's, the cell itself, or unwrapped in one of two ways. */
  images: v.nullish(v.picklist(['file', 'wrap', 'flags', 'continuity'])),
  /** Joins molecules that a periodic wall has split. */
  whole: v.nullish(v.boolean()),
  /** The balls to keep in the middle. */
  centre: v.nullish(querySchema),
  /** Turns and shifts each frame so that these balls lie closest to where they are in that frame. */
  align: v.nullish(
    v.strictObject({ query: querySchema, frame: v.pipe(v.number(), v.safeInteger(), v.minValue(0)) }),
  ),
  /** How many cells are drawn along each of the cell's vectors. */
  repeat: v.nullish(v.pipe(v.tuple([repeats, repeats, repeats]), v.readonly())),
  /** Draws what lies on a face of the cell on the opposite face too. */
  faces: v.nullish(v.boolean()),
  /** A biological assembly by its name, or false for the deposited atoms. */
  assembly: v.nullish(v.union([text, v.literal(false)])),
  /** An element's symbol for each particle type. */
  elements: v.nullish(v.pipe(v.record(text, v.pipe(v.string(), v.maxLength(3))), v.maxEntries(1000))),
  /** Paints the balls far to near in the projection's order, as translucent layers always are. */
  sorted: v.nullish(v.boolean()),
  /** Interpolates between frames. */
  smooth: v.nullish(v.boolean()),
  /** How many frames of trail follow selected balls. */
  trails: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(200))),
  /** Shown beside the picture. As part of a style, they follow the presenter and are kept in views. */
  charts: v.nullish(v.pipe(v.array(chartSchema), v.maxLength(MOST_CHARTS))),
});

export type Style = v.InferOutput<typeof styleSchema>;
export type Part = v.InferOutput<typeof partSchema>;
export type ShapeName = Part['shape'];
export type Colour = v.InferOutput<typeof colourSchema>;
export type Size = v.InferOutput<typeof sizeSchema>;
export type Filter = v.InferOutput<typeof filterSchema>;
export type PartLabels = v.InferOutput<typeof labelsSchema>;
