import type { Box } from '../projection/camera.ts';
import type { Description } from './description.ts';
import type { Cell, Column, FrameValues, Positions } from './frame.ts';

/** Reads a room's blobs by hash. */
export type ReadBlob = (hash: string, signal?: AbortSignal) => Promise<Uint8Array>;

/** Stores a blob and gives its hash. */
export type WriteBlob = (bytes: Uint8Array) => Promise<string>;

/** What a style or legend needs to know of a column without loading it. */
export interface ColumnSummary {
  name: string;
  kind: Column['kind'];
  /** Of the finite values; `low` and `high` leave out the outer 2% at each end. Absent for text. */
  range?: { min: number; max: number; low: number; high: number };
  /** Every distinct value with its count, in natural order: for text and whole numbers, when they are few. */
  classes?: { label: string; count: number }[];
  /** Each character that occurs, for short ASCII texts that are too many to list. Most searches can then skip ids. */
  characters?: string;
}

/** A run of a frame's balls. The chunks up to any level are together an even sample of the whole. */
export interface Chunk {
  first: number;
  count: number;
  level: number;
  /** Where it lies, it and the coarser chunks hold one ball in so many. */
  stride: number;
  /** Holds its balls, in the file's coordinates. Without it they may be anywhere. */
  bounds?: Box;
  /** No id of its balls is lower than the first or higher than the second. */
  ids?: readonly [number, number];
}

/** What is known of a frame, or of a part of one, without loading it. */
export interface FrameFacts {
  count: number;
  skipped: number;
  bounds: Box;
  /** The bounds without stray outliers, for fitting. */
  core: Box;
  /** The typical distance between neighbours. */
  spacing: number;
  cell?: Cell;
  time?: number;
  values?: FrameValues;
  columns: ColumnSummary[];
}

export interface FrameSummary extends FrameFacts {
  /** In order of level. */
  chunks: Chunk[];
}

/** Data that loads on demand and is not cached here. Equal keys mean equal data, across frames too. */
export interface Piece<Data> {
  key: string;
  load(signal?: AbortSignal): Promise<Data>;
  /** Of a stored chunk: only these of its balls, in rising order, which is quicker than all. */
  pick?(balls: Uint32Array, signal?: AbortSignal): Promise<Data>;
}

/** A frame as viewers see it. A ball's index is its place in the chunks, and differs from frame to frame. */
export interface ChunkedFrame extends FrameSummary {
  positions(chunk: number): Piece<Positions>;
  column(name: string, chunk: number): Piece<Column>;
  /** Each ball's `BallId`. */
  ids(chunk: number): Piece<Column>;
  /** Each ball's row in the file, as a number column. */
  rows(chunk: number): Piece<Column>;
  /** The file's bonds as pairs of ball indices. */
  bonds?: Piece<Uint32Array>;
  /** One for each pair in `bonds`. */
  bondOrders?: Piece<Uint8Array>;
}

/** A layer's data, stored or live. A still has one frame. */
export interface Dataset {
  description: Description;
  frameCount: number;
  /** Set on data in memory that nothing will follow, which is then drawn as stored data is. */
  isFinal?: boolean;
  frame(index: number, signal?: AbortSignal): Promise<ChunkedFrame>;
}
