import * as v from 'valibot';
import { idsBlobSchema, manifestBlobSchema, marked } from '../chunks/marks.ts';
import { finite, whole } from '../data/number-schemas.ts';
import { MOST_CORNERS } from '../style/charts.ts';
import { hexColourSchema, querySchema, styleSchema, vectorSchema } from '../style/style.ts';

export const nameSchema = v.pipe(v.string(), v.maxLength(256));
const prose = v.pipe(v.string(), v.maxLength(4000));
/** Milliseconds on the server's clock. */
const serverTime = finite;

/** Ids are keys of plain objects, so none may be a name that every object has. */
export const idSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z0-9][\w.-]{0,63}$/),
  v.check((id) => !(id in Object.prototype), 'This id is reserved'),
);

/** The id of another record, or of a viewer. An imported record gets a new id, and these follow it. */
function idIn(collection: string): v.GenericSchema<string> {
  return marked(idSchema, { record: collection });
}

export const cameraSchema = v.strictObject({
  position: vectorSchema,
  pan: finite,
  pitch: finite,
  tilt: finite,
  focalLength: v.pipe(finite, v.gtValue(0)),
  fov: v.pipe(finite, v.gtValue(0), v.ltValue(Math.PI)),
  near: v.nullable(finite),
  orthographic: v.boolean(),
});

const ballRefSchema = v.strictObject({
  layer: idIn('layers'),
  id: v.union([finite, v.pipe(v.string(), v.maxLength(1000))]),
  /** Where the ball was, in the file's coordinates, if its id names another point in the next frame. */
  position: v.optional(vectorSchema),
  /** Where it is in a large still, which spares searching all of that for its id. */
  near: v.optional(vectorSchema),
  /** Which copy of it, where an assembly or a repeated cell draws several. */
  copy: v.optional(v.pipe(v.string(), v.maxLength(1000))),
});

/** The server checks that `viewer` is the one who wrote the record. */
const authorSchema = v.strictObject({ viewer: idIn('viewers'), name: nameSchema, colour: hexColourSchema });

/** The frame on show at time `at`, and the frames a second since then; 0 is paused. */
const playbackSchema = v.strictObject({ frame: finite, rate: finite, at: serverTime, loop: v.boolean() });

export const settingsSchema = v.strictObject({
  name: nameSchema,
  /** Null, here and for the shading, follows the first layer's kind of data. */
  up: v.nullable(v.picklist(['-y', 'y', 'z'])),
  shading: v.nullable(v.picklist(['plain', 'occlusion', 'edges'])),
  /** Where a new viewer starts; null fits the data. */
  camera: v.nullable(cameraSchema),
  navigation: v.picklist(['orbit', 'fly']),
  playback: playbackSchema,
  /** A new `calledAt` calls everyone back to the presenter. `view` is the saved view on show. */
  presenter: v.nullable(
    v.strictObject({ viewer: idSchema, calledAt: serverTime, view: v.optional(idIn('views')) }),
  ),
});

const layerSchema = v.strictObject({
  name: nameSchema,
  manifest: manifestBlobSchema,
  createdAt: serverTime,
  translation: vectorSchema,
  rotation: vectorSchema,
  /** Radians a second, added to `rotation` since time `at`. */
  spin: v.nullable(v.strictObject({ rate: vectorSchema, at: serverTime })),
  /** Null is the centre of the first frame. */
  pivot: v.nullable(vectorSchema),
  /** Null stretches a table's unlike axes to a cube, and nothing else. */
  stretch: v.nullable(vectorSchema),
});

const selectionSchema = v.strictObject({
  author: authorSchema,
  layer: idIn('layers'),
  /** A blob with the selected balls' ids. */
  ids: v.optional(idsBlobSchema),
  /** In place of ids. It is answered anew in each frame. */
  query: v.optional(querySchema),
  /** The brushes in charts that made it, as a query. Its balls are those matches that the charts counted. */
  brush: v.optional(querySchema),
  /** How many balls it had when it was made. */
  count: whole,
  effect: v.picklist(['highlight', 'isolate', 'hide']),
});

/** Without a `kind`, two balls make a distance, three an angle and four a dihedral. */
const measurementSchema = v.strictObject({
  author: authorSchema,
  createdAt: serverTime,
  kind: v.optional(v.picklist(['path', 'area'])),
  balls: v.pipe(v.array(ballRefSchema), v.minLength(2), v.maxLength(MOST_CORNERS)),
});

const noteSchema = v.strictObject({
  author: authorSchema,
  createdAt: serverTime,
  text: prose,
  /** The ball that it follows, if any. */
  ball: v.nullable(ballRefSchema),
  /** Where it was pinned, in the world. */
  place: vectorSchema,
  camera: cameraSchema,
  frame: whole,
  resolved: v.boolean(),
});

const replySchema = v.strictObject({
  author: authorSchema,
  createdAt: serverTime,
  note: idIn('notes'),
  text: prose,
});

const viewSchema = v.strictObject({
  name: nameSchema,
  caption: prose,
  /** Its place in the tour. */
  order: finite,
  camera: cameraSchema,
  frame: whole,
  styles: v.record(idIn('layers'), styleSchema),
  /** Absent in a view that leaves the room's selections as they are. */
  selections: v.optional(v.record(idIn('selections'), selectionSchema)),
});

const questionSchema = v.strictObject({
  author: authorSchema,
  createdAt: serverTime,
  text: prose,
  revealed: v.boolean(),
});

/** Until its question is revealed, everyone but its giver gets an answer with a null ball. */
const choiceSchema = v.strictObject({ question: idIn('questions'), ball: v.nullable(ballRefSchema) });

const answerSchema = v.strictObject({
  ...choiceSchema.entries,
  /** The same viewer's answers to other questions, the newest first. Only the server writes or sees them. */
  earlier: v.optional(v.array(choiceSchema)),
});

/** The document's collections. A style has its layer's id, and an answer the id of the viewer who gave it. */
export const recordSchemas = {
  layers: layerSchema,
  styles: styleSchema,
  selections: selectionSchema,
  measurements: measurementSchema,
  notes: noteSchema,
  replies: replySchema,
  views: viewSchema,
  questions: questionSchema,
  answers: answerSchema,
};

export type Collection = keyof typeof recordSchemas;
export const COLLECTIONS = Object.keys(recordSchemas) as Collection[];
export type RecordOf<Name extends Collection> = v.InferOutput<(typeof recordSchemas)[Name]>;

export type Settings = v.InferOutput<typeof settingsSchema>;
export type Playback = v.InferOutput<typeof playbackSchema>;
export type Author = v.InferOutput<typeof authorSchema>;
export type BallRef = v.InferOutput<typeof ballRefSchema>;
export type Layer = RecordOf<'layers'>;
export type Selection = RecordOf<'selections'>;
export type Measurement = RecordOf<'measurements'>;
export type Note = RecordOf<'notes'>;
export type Reply = RecordOf<'replies'>;
export type SavedView = RecordOf<'views'>;
export type Answer = RecordOf<'answers'>;
