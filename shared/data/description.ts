import * as v from 'valibot';

const columnName = v.optional(v.pipe(v.string(), v.maxLength(1000)));

/** Which columns mean something to Ballroom, by their names in the frame. */
const rolesSchema = v.object({
  id: columnName,
  /** Text: symbols in their usual case, such as `Fe`. */
  element: columnName,
  radius: columnName,
  diameter: columnName,
  /** Number columns, from 0 to `colourMax`. */
  red: columnName,
  green: columnName,
  blue: columnName,
  /** Text: `#rgb` or `#rrggbb`. */
  hexColour: columnName,
  /** The classes to colour by at first, such as a particle's type. */
  category: columnName,
  atomName: columnName,
  residueName: columnName,
  residueNumber: columnName,
  chain: columnName,
  alternateLocation: columnName,
  velocityX: columnName,
  velocityY: columnName,
  velocityZ: columnName,
});

/** What holds for every frame of a layer. */
export const descriptionSchema = v.object({
  /** Decides the default look. */
  kind: v.picklist(['molecule', 'particles', 'scan', 'table']),
  /** The names of the three coordinates in the file. */
  axes: v.tuple([v.string(), v.string(), v.string()]),
  /** The columns that the coordinates were worked out from, where the file gives fractions of its cell. */
  scaledAxes: v.optional(v.tuple([v.string(), v.string(), v.string()])),
  /** The unit of length, where the format fixes one. */
  unit: v.optional(v.string()),
  /** The step in which the file holds each coordinate, where it holds whole numbers of steps. */
  steps: v.optional(v.tuple([v.number(), v.number(), v.number()])),
  /** What a frame's time counts, where the format fixes that. */
  timeUnit: v.optional(v.picklist(['ps', 's', 'step'])),
  roles: rolesSchema,
  /** Set on a trajectory that was kept from a live layer: that layer, and the frames a second that it was sent. */
  recording: v.optional(v.object({ layer: v.string(), rate: v.number() })),
  /** The value of a full red, green or blue: 1, 255 or 65535. */
  colourMax: v.optional(v.number()),
  /** Present when other columns could serve as coordinates: all that could. */
  axisChoices: v.optional(v.array(v.string())),
  /** What the user should know, a sentence each: guessed columns, a cut-off last frame. */
  notices: v.array(v.string()),
});

export type Description = v.InferOutput<typeof descriptionSchema>;
export type Roles = Description['roles'];
