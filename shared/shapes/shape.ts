import type { ChunkedFrame } from '../data/dataset.ts';
import type { Description, Roles } from '../data/description.ts';
import type { Cell, Column, NumberArray } from '../data/frame.ts';
import type { Predicate } from '../query/predicate.ts';
import type { Calibration } from '../style/calibration.ts';
import type { Colour, Size } from '../style/style.ts';

/** The balls of a frame that a shape joins, numbered from 0. */
export interface ShapeMembers {
  /** x, y, z triples. */
  positions: Float32Array;
  cell?: Cell;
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
  ends(positions: Float32Array): Float32Array;
  colours(balls: Uint32Array): Uint32Array;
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
  /** Of its sticks, where it is no tube. */
  stickRadius?(size: Size, calibration: Calibration): number;
  /** What `link` asks its members for. */
  reads?: (keyof Roles | 'rows')[];
  link?(members: ShapeMembers): Promise<StickLinks[]>;
}

/** Ball indices to a batch, which bounds each piece of work. */
const BATCH_INDICES = 65_536;

export function inBatches(indices: Uint32Array): Uint32Array[] {
  return Array.from({ length: Math.ceil(indices.length / BATCH_INDICES) }, (_, batch) =>
    indices.subarray(batch * BATCH_INDICES, (batch + 1) * BATCH_INDICES),
  );
}
