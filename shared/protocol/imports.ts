import * as v from 'valibot';
import { hashSchema } from '../chunks/marks.ts';
import type { Description } from '../data/description.ts';
import { whole } from '../data/number-schemas.ts';
import { idSchema } from '../room/records.ts';
import type { Problem } from './errors.ts';

/** Under nginx's default limit of 1 MiB a request, which the list of a 20 GB file's pieces also keeps to. */
export const PIECE_BYTES = 1_000_000;

export const fileNameSchema = v.pipe(v.string(), v.minLength(1), v.maxLength(256));
const columnName = v.pipe(v.string(), v.maxLength(1000));

/** Two make a flat plot. */
export const columnsSchema = v.tuple([columnName, columnName, v.optional(columnName, '')]);

/** How to read a table. What is left out is guessed. */
const tableChoices = {
  columns: v.optional(columnsSchema),
  /** The line of the header, from 1, or 0 for none. */
  header: v.optional(whole),
  sheet: v.optional(columnName),
};

const uploadedFileSchema = v.strictObject({
  name: fileNameSchema,
  size: whole,
  pieces: v.array(hashSchema),
});

/** A file on the server's own disk, which only the command line on that machine may name. */
const localFileSchema = v.strictObject({ name: fileNameSchema, size: whole, path: v.string() });

const fileSchema = v.union([uploadedFileSchema, localFileSchema]);

/** The client picks `id`, so that a request can be repeated without importing twice. It closes the draft of that id. */
const target = { id: idSchema, layer: idSchema };

export const importRequestSchema = v.variant('from', [
  v.strictObject({
    ...target,
    from: v.literal('file'),
    name: v.optional(fileNameSchema),
    file: fileSchema,
    /** The files that go on from `file`, in order. */
    parts: v.optional(v.array(fileSchema)),
    topology: v.optional(fileSchema),
    ...tableChoices,
  }),
  v.strictObject({ ...target, from: v.literal('source'), ...tableChoices }),
  v.strictObject({ ...target, from: v.literal('demo'), demo: idSchema }),
  v.strictObject({
    ...target,
    from: v.literal('history'),
    name: v.optional(fileNameSchema),
    live: idSchema,
    seconds: v.pipe(v.number(), v.gtValue(0)),
    last: v.optional(v.number()),
  }),
]);

export const discardSchema = v.strictObject({ pieces: v.array(hashSchema), draft: v.optional(idSchema) });

export type ImportRequest = v.InferOutput<typeof importRequestSchema>;
export type ImportFile = v.InferOutput<typeof fileSchema>;
export type UploadedFile = v.InferOutput<typeof uploadedFileSchema>;
export type Columns = Readonly<v.InferOutput<typeof columnsSchema>>;

export interface TableChoices {
  columns?: Columns;
  header?: number;
  sheet?: string;
}

export interface ImportResult {
  layer: string;
  name: string;
  /** An exported room has none. */
  kind?: Description['kind'];
  /** In the first frame. */
  balls: number;
  frames: number;
  /** What the user should know: guessed columns, skipped rows, a cut-off last frame. */
  notices: string[];
}

export type ImportStatus =
  | { state: 'reading'; progress: number; frames: number }
  | { state: 'done'; result: ImportResult }
  | ({ state: 'failed' } & Problem);
