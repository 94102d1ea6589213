import * as v from 'valibot';
import { cellSchema } from '../chunks/manifest.ts';
import { descriptionSchema } from '../data/description.ts';
import type { PictureOptions } from '../picture/options.ts';
import type { ViewCamera } from '../projection/camera.ts';
import { parseInput } from '../protocol/errors.ts';
import { cameraSchema, nameSchema, recordSchemas } from '../room/records.ts';
import { vectorSchema } from '../style/style.ts';

/** Null and undefined stand for a missing value. */
function listOf(wanted: string, types: readonly string[]): v.GenericSchema<unknown> {
  const isWrong = (value: unknown): boolean => value != null && !types.includes(typeof value);
  return v.pipe(
    v.unknown(),
    v.rawCheck(({ dataset: { value: list }, addIssue }) => {
      if (Array.isArray(list)) {
        const at = list.findIndex(isWrong);
        if (at < 0) return;
        const isList = typeof list[at] === 'object' && 'length' in list[at];
        const found = isList ? 'a list. Give one flat list, as from flat()' : `of type ${typeof list[at]}`;
        addIssue({ message: `Expected ${wanted}, but entry ${at} is ${found}.` });
      } else if (!ArrayBuffer.isView(list) || list instanceof DataView || isWrong(Reflect.get(list, 0))) {
        addIssue({ message: `Expected an array of ${wanted}.` });
      }
    }),
  );
}

const numbers = v.nullish(listOf('numbers', ['number']));
const values = listOf('numbers or text', ['number', 'bigint', 'boolean', 'string']);

const ballsSchema = v.strictObject({
  positions: numbers,
  x: numbers,
  y: numbers,
  z: numbers,
  ids: v.nullish(values),
  radii: numbers,
  colours: numbers,
  velocities: numbers,
  elements: v.nullish(listOf('symbols such as "Fe"', ['string'])),
  types: v.nullish(values),
  columns: v.nullish(v.record(v.string(), values)),
  bonds: numbers,
  bondOrders: numbers,
  cell: v.nullish(v.object(cellSchema.entries, 'A cell is {origin, vectors, periodic}.')),
  time: v.nullish(v.union([v.number(), v.nan()])),
  timeUnit: v.nullish(descriptionSchema.entries.timeUnit),
  values: v.nullish(v.record(v.string(), v.nullish(v.union([v.number(), v.nan()])))),
  kind: v.nullish(descriptionSchema.entries.kind),
  unit: v.nullish(v.pipe(v.string(), v.maxLength(100))),
});

/** Checks the kinds of a frame's fields, and leaves its arrays where they are. */
export function checkBalls(balls: unknown): void {
  parseInput(ballsSchema, balls, 'frame');
}

export const cameraFieldsSchema = v.pipe(
  v.strictObject(v.partial(cameraSchema).entries),
  // An undefined field would hide the fitted one.
  v.transform(
    (fields): Partial<ViewCamera> =>
      Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)),
  ),
);

export const placementSchema = v.strictObject({
  translation: v.optional(vectorSchema),
  rotation: v.optional(vectorSchema),
  spin: v.nullish(vectorSchema),
  pivot: v.nullish(vectorSchema),
  stretch: v.nullish(vectorSchema),
});

const { name, caption, frame } = recordSchemas.views.entries;
const seenFrom = { camera: v.optional(cameraFieldsSchema), frame: v.optional(frame) };
const ballId = v.union([v.number(), v.string(), v.pipe(v.bigint(), v.transform(String))]);

export const noteInputSchema = v.strictObject({
  text: recordSchemas.notes.entries.text,
  ball: v.nullish(v.strictObject({ layer: v.string(), id: ballId, copy: v.optional(v.string()) })),
  place: v.optional(vectorSchema),
  author: v.optional(nameSchema),
  ...seenFrom,
});

export const viewInputSchema = v.strictObject({ name, caption: v.optional(caption), ...seenFrom });

export const pictureInputSchema = v.strictObject({
  format: v.optional(v.picklist(['png', 'svg']), 'png'),
  width: v.optional(v.number(), 1280),
  height: v.optional(v.number(), 720),
  view: v.optional(name),
  frame: v.optional(frame),
  transparent: v.optional(v.boolean()),
  theme: v.optional(v.picklist(['light', 'dark'])),
  annotations: v.optional(v.boolean()),
} satisfies Record<keyof Omit<PictureOptions, 'camera'>, v.GenericSchema>);

const isFile = (file: unknown): boolean =>
  typeof Reflect.get(Object(file), 'name') === 'string' && (file instanceof Blob || 'open' in Object(file));

export const filesSchema = v.array(v.custom(isFile, 'Expected a File, as from new File([bytes], name).'));
