import type { ChunkedFrame } from '../data/dataset.ts';
import type { Description, Roles } from '../data/description.ts';
import type { Cell, Column, NumberArray } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { QueryScope } from '../query/evaluate.ts';
import type { Predicate } from '../query/predicate.ts';
import type { MeshBatch } from '../raster/drawable.ts';
import type { Calibration } from '../style/calibration.ts';
import { HUE_BITS } from '../style/colour.ts';
import type { Colour, Size } from '../style/style.ts';

/** The balls of a frame that a shape joins, numbered from 0. */
export interface ShapeMembers {
  /** x, y, z triples. */
  positions: Float32Array;
  cell?: Cell;
  /** How many times it is drawn, as in an assembly. */
  copies: number;
  /** Whether they are just those that close a cell's far face. */
  onFace: boolean;
  /** The whole frame. */
  scope: QueryScope;
  /** Each one's index in the frame. */
  balls(): Uint32Array;
  /** Undefined where the frame has no column in that role. */
  column(role: keyof Roles): Promise<Column | undefined>;
  has(role: keyof Roles): boolean;
  /** Each ball's row in the file. */
  rows(): Promise<NumberArray>;
  /** The file's bonds between members, as pairs. Undefined where the file lists none. */
  listedBonds(): Promise<Uint32Array | undefined>;
}

/** Which members a batch of sticks joins, as the ways to its arrays from theirs. */
export interface StickLinks {
  /** Multiplies the shape's radius. */
  thickness?: number;
  ends(positions: Float32Array): Float32Array;
  colours(balls: Uint32Array): Uint32Array;
}

export type Surface = Pick<MeshBatch, 'positions' | 'normals'>;

/** A mesh through some members. */
export interface MeshLinks {
  /** For each vertex, the member that it stands for and takes its colour from. */
  members: Uint32Array;
  triangles: Uint32Array;
  /** Further triangles, which close the holes that hidden vertices leave. It is given each vertex's colour. */
  lids?(colours: Uint32Array): Uint32Array;
  /** `radius` is the shape's tube radius, as scaled. */
  surface(positions: Float32Array, radius: number): Surface;
}

/** One way to draw a part: its defaults, its memory and its geometry. */
export interface Shape {
  /** As the page names it. */
  label: string;
  /** Whether a frame has the columns that it needs. */
  suits(frame: ChunkedFrame, description: Description): boolean;
  /** What it adds to the balls' own arrays, for each ball that it is drawn through. */
  bytesPerBall: number;
  /** The default factor on the radii. */
  scale?(size: Size): number;
  /** Stands in for the layer's element colours, where those would tell nothing. */
  colour?(calibration: Calibration): Colour | undefined;
  /** Makes it a tube, whose balls and sticks have this one radius unless the part fixes another. */
  tubeRadius?(size: Size, calibration: Calibration): number;
  /** Those of a part's balls that it is drawn through, where that is not all of them. */
  anchors?(description: Description): Predicate;
  /** Balls outside a part that it passes through all the same, where they lie between the part's own. */
  bridges?: Predicate;
  /** Of its sticks, where it is no tube. */
  stickRadius?(size: Size, calibration: Calibration): number;
  /** What `link` asks its members for. */
  reads?: (keyof Roles | 'rows')[];
  /** Starts loading the code and the other data that `link` needs. */
  prefetch?(scope: QueryScope): Promise<unknown>;
  link?(members: ShapeMembers): Promise<(StickLinks | MeshLinks)[]>;
}

/** What `convert` makes of each member's label, or 0s without a column. */
export function classValues(
  column: Column | undefined,
  count: number,
  convert: (label: string) => number,
): Float32Array {
  const values = new Float32Array(count);
  if (column) mapClasses(column, values, convert);
  return values;
}

/** Each half of a stick takes its ball's colour, and it shows while both its balls do. */
export function bondColours(pairs: Uint32Array, balls: Uint32Array): Uint32Array {
  const colours = new Uint32Array(pairs.length);
  for (let end = 0; end < pairs.length; end++)
    colours[end] = balls[pairs[end]] & (balls[pairs[end ^ 1]] | HUE_BITS);
  return colours;
}

/** Ball indices to a batch, which bounds each piece of work. */
const BATCH_INDICES = 65_536;

export function inBatches(indices: Uint32Array): Uint32Array[] {
  return Array.from({ length: Math.ceil(indices.length / BATCH_INDICES) }, (_, batch) =>
    indices.subarray(batch * BATCH_INDICES, (batch + 1) * BATCH_INDICES),
  );
}
