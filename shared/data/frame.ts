import type { Vector } from '../projection/camera.ts';

export type NumberArray =
  Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

export type Coordinates = Float32Array | Float64Array;

/** NaN marks a missing value. */
export interface NumberColumn {
  kind: 'number';
  values: NumberArray;
}

/** Whole numbers that a float64 would round, such as 64-bit ids. */
export interface BigIntColumn {
  kind: 'bigint';
  values: BigInt64Array | BigUint64Array;
}

/** Each value is an index into `labels`, which holds no text twice. */
export interface TextColumn {
  kind: 'text';
  values: Uint8Array | Uint16Array | Uint32Array;
  labels: string[];
}

export type Column = NumberColumn | BigIntColumn | TextColumn;

/** A ball's lasting name within its layer: the file's id if those are unique, else its row from 0. */
export type BallId = number | string;

/** The periodic cell or simulation box. */
export interface Cell {
  origin: Vector;
  vectors: readonly [Vector, Vector, Vector];
  periodic: readonly [boolean, boolean, boolean];
}

/** The bond order that stands for an aromatic bond, as in MDL files. Single, double and triple are 1, 2 and 3. */
export const AROMATIC = 4;

/** Finite numbers that belong to a whole frame, such as its energy and temperature, by name. */
export type FrameValues = Readonly<Record<string, number>>;

/** Finite coordinates, all of one length. */
export interface Positions {
  x: Coordinates;
  y: Coordinates;
  z: Coordinates;
}

/** One moment of a layer, in the file's own order and precision. */
export interface Frame extends Positions {
  /** Every other field, by name, each as long as `x`. */
  columns: Map<string, Column>;
  /** The bonds that the file lists, each once, as pairs of indices into this frame. */
  bonds?: Uint32Array;
  /** One for each pair in `bonds`, from 1 to `AROMATIC`. Without them, every bond is single. */
  bondOrders?: Uint8Array;
  cell?: Cell;
  /** The file's own time or step number. */
  time?: number;
  values?: FrameValues;
  /** Each ball's row among the file's data rows. Present only when rows were skipped. */
  rows?: Uint32Array;
  /** How many rows had empty or non-finite coordinates. */
  skipped?: number;
}
