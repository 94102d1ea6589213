import * as v from 'valibot';
import { countedEntries } from '../charts/counted.ts';
import { whole } from '../data/number-schemas.ts';
import type { BallTable } from '../query/export-json.ts';
import { nameSchema } from '../room/records.ts';
import { hexColourSchema, querySchema } from '../style/style.ts';

/** Rows times columns, in one answer from the server. */
export const MAX_ANSWER_VALUES = 100_000_000;
/** A request that sets a selection, which may list ids. */
export const MAX_SELECTION_BYTES = 64 * 2 ** 20;
/** More queries than a style can hold. */
const MOST_CHECKED = 2500;

/** Who writes what a script without a socket does. */
export const SCRIPT_AUTHOR = { viewer: 'script', name: 'Script', colour: '#ff3d9a' };

/** As a JSON body, or as the parameters of an address, where everything is text. */
export const questionSchema = v.strictObject({
  ...countedEntries,
  frame: v.optional(v.union([whole, v.pipe(v.string(), v.digits(), v.transform(Number), whole)])),
  /** The columns that are wanted. Without it, all. */
  fields: v.optional(
    v.union([
      v.array(v.string()),
      v.pipe(
        v.string(),
        v.transform((names) => names.split(',').filter(Boolean)),
      ),
    ]),
  ),
});

export type Question = v.InferOutput<typeof questionSchema>;

export const checkedQueriesSchema = v.pipe(v.array(querySchema), v.maxLength(MOST_CHECKED));

export const selectingSchema = v.pipe(
  v.strictObject({
    where: v.optional(v.string()),
    ids: v.optional(v.array(v.union([v.number(), v.string()]))),
    effect: v.optional(v.picklist(['highlight', 'isolate', 'hide']), 'highlight'),
    name: v.optional(nameSchema, SCRIPT_AUTHOR.name),
    colour: v.optional(hexColourSchema, SCRIPT_AUTHOR.colour),
  }),
  v.check(({ where, ids }) => (where === undefined) !== (ids === undefined), 'Give either where or ids.'),
);

export type Selecting = v.InferInput<typeof selectingSchema>;

export interface CountAnswer {
  count: number;
  /** The frame that was asked, counted from 0. */
  frame: number;
}

export interface BallsAnswer extends CountAnswer, BallTable {}
