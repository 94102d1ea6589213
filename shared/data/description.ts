import * as v from 'valibot';
import { finite } from './number-schemas.ts';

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

/** The three rows of a rotation, each followed by that axis's shift: x' = m[0] x + m[1] y + m[2] z + m[3]. */
const operatorSchema = v.pipe(v.array(finite), v.length(12));

/** A biological assembly. Each operator of a group places one copy of that group's chains. */
const assemblySchema = v.object({
  /** As the entry names it, such as `1`. */
  name: v.string(),
  /** What the entry says of it, such as `tetrameric`. */
  details: v.optional(v.string()),
  /** The text column that `chains` are values of. In mmCIF it is not the author's chain. */
  column: v.string(),
  groups: v.array(v.object({ chains: v.array(v.string()), operators: v.array(operatorSchema) })),
});

/** What holds for every frame of a layer. */
export const descriptionSchema = v.object({
  /** Decides the default look. */
  kind: v.picklist(['molecule', 'particles', 'scan', 'table']),
  /** The names of the three coordinates in the file. A flat plot's third is empty, and its z is 0. */
  axes: v.tuple([v.string(), v.string(), v.string()]),
  /** The columns that the coordinates were worked out from, where the file gives fractions of its cell. */
  scaledAxes: v.optional(v.tuple([v.string(), v.string(), v.string()])),
  /** The unit of length, where the format fixes one. */
  unit: v.optional(v.string()),
  /** The units of the file's own numbers, where they are not all `unit`: `°` for longitude and latitude. */
  axisUnits: v.optional(v.tuple([v.string(), v.string(), v.string()])),
  /** With `axisUnits`: how long one of each is in `unit`. A degree's length is that at the middle of the data. */
  scale: v.optional(v.tuple([v.number(), v.number(), v.number()])),
  /** The step in which the file holds each coordinate, where it holds whole numbers of steps. */
  steps: v.optional(v.tuple([v.number(), v.number(), v.number()])),
  /** What a frame's time counts, where the format fixes that. */
  timeUnit: v.optional(v.picklist(['fs', 'ps', 'ns', 's', 'step'])),
  roles: rolesSchema,
  /** In the entry's order. The frames hold the deposited atoms. */
  assemblies: v.optional(v.array(assemblySchema)),
  /** Set on a trajectory that was kept from a live layer: that layer, and the frames a second that it was sent. */
  recording: v.optional(v.object({ layer: v.string(), rate: v.number() })),
  /** The value of a full red, green or blue: 1, 255 or 65535. */
  colourMax: v.optional(v.number()),
  /** Present when other columns could serve as coordinates: all that could. */
  axisChoices: v.optional(v.array(v.string())),
  /** The line that was taken as a table's header, or 0 for none, and the start of each line that could be. */
  header: v.optional(
    v.object({ line: v.number(), choices: v.array(v.object({ line: v.number(), text: v.string() })) }),
  ),
  /** The sheet of a workbook that was read, and all its sheets. */
  sheet: v.optional(v.object({ name: v.string(), choices: v.array(v.string()) })),
  /** What the user should know, a sentence each: guessed columns, a cut-off last frame. */
  notices: v.array(v.string()),
});

export type Description = v.InferOutput<typeof descriptionSchema>;
export type Assembly = v.InferOutput<typeof assemblySchema>;
export type Roles = Description['roles'];

/** In place of the name of a flat plot's third axis. */
export const NO_AXIS = '';

export function isFlat({ axes }: { axes: readonly string[] }): boolean {
  return axes[2] === NO_AXIS;
}
