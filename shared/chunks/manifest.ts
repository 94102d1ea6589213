import * as v from 'valibot';
import type { ReadBlob } from '../data/dataset.ts';
import { descriptionSchema } from '../data/description.ts';
import { finite } from '../data/number-schemas.ts';
import { referenceSchema } from './chunk-references.ts';
import { unseal } from './container.ts';
import { hashSchema } from './marks.ts';

const whole = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32));
const vector = v.pipe(v.tuple([finite, finite, finite]), v.readonly());
const box = v.object({ min: vector, max: vector });

export const cellSchema = v.object({
  origin: vector,
  vectors: v.pipe(v.tuple([vector, vector, vector]), v.readonly()),
  periodic: v.pipe(v.tuple([v.boolean(), v.boolean(), v.boolean()]), v.readonly()),
});

export const frameValuesSchema = v.record(v.string(), finite);

const storedColumnSchema = v.object({
  name: v.string(),
  kind: v.picklist(['number', 'bigint', 'text']),
  range: v.optional(v.object({ min: finite, max: finite, low: finite, high: finite })),
  classes: v.optional(v.array(v.object({ label: v.string(), count: whole }))),
  characters: v.optional(v.string()),
  chunks: v.array(referenceSchema),
});

/** For each chunk, its least and greatest x, then y, then z. */
const boxesSchema = v.optional(v.array(finite));

/** Balls that were sorted and dealt into levels by themselves. */
const storedSegmentSchema = v.object({
  /** A page of one frame, which lists its chunks. */
  hash: hashSchema,
  count: whole,
  /** How many more it was made from. They are in a coarser segment. */
  lent: whole,
  /** The frame's level at which its own levels start. */
  level: whole,
  /** It was made from one ball in so many. */
  stride: whole,
  boxes: boxesSchema,
  /** The least and greatest of its rows. */
  rows: v.optional(v.pipe(v.tuple([whole, whole]), v.readonly())),
  bonds: v.optional(referenceSchema),
  bondOrders: v.optional(referenceSchema),
});

const storedFrameSchema = v.object({
  count: whole,
  skipped: whole,
  bounds: box,
  core: box,
  spacing: finite,
  cell: v.optional(cellSchema),
  time: v.optional(finite),
  values: v.optional(frameValuesSchema),
  /** A frame of several segments lists no chunks of its own. */
  segments: v.optional(v.array(storedSegmentSchema)),
  lent: v.optional(whole),
  boxes: boxesSchema,
  positions: v.array(referenceSchema),
  bonds: v.optional(referenceSchema),
  bondOrders: v.optional(referenceSchema),
  /** These three are indices into the page's columns. */
  columns: v.array(whole),
  rows: whole,
  ids: whole,
});

/** A run of frames. A column that several of them share is listed once. */
const pageSchema = v.object({ columns: v.array(storedColumnSchema), frames: v.array(storedFrameSchema) });

export const manifestSchema = v.object({
  /** Absent in version 1. */
  version: v.optional(v.number()),
  description: descriptionSchema,
  /** The file as uploaded, kept where other columns can be chosen from it. */
  source: v.optional(v.object({ name: v.string(), size: finite, pieces: v.array(hashSchema) })),
  pages: v.array(v.object({ hash: hashSchema, frameCount: whole })),
  /** The frames after those in `pages`. A still needs no further request. */
  lastPage: pageSchema,
});

export type StoredColumn = v.InferOutput<typeof storedColumnSchema>;
export type StoredSegment = v.InferOutput<typeof storedSegmentSchema>;
export type StoredFrame = v.InferOutput<typeof storedFrameSchema>;
export type Page = v.InferOutput<typeof pageSchema>;
export type Manifest = v.InferOutput<typeof manifestSchema>;

export function decodeManifest(bytes: Uint8Array): Manifest {
  return unseal(bytes, manifestSchema).content;
}

export function decodePage(bytes: Uint8Array): Page {
  return unseal(bytes, pageSchema).content;
}

export async function readManifest(
  hash: string,
  readBlob: ReadBlob,
  signal?: AbortSignal,
): Promise<Manifest> {
  return decodeManifest(await readBlob(hash, signal));
}
