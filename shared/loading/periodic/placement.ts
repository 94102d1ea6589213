import type { Copy } from '../../chemistry/assembly.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import type { Operator, Vector } from '../../projection/camera.ts';
import type { BallBatch, StickBatch } from '../../raster/drawable.ts';
import type { Marks } from '../../style/ball-marks.ts';

/** Where a frame's balls and cell are drawn. A frame is its own arrangement while they lie as in the file. */
export interface Arrangement extends Pick<ChunkedFrame, 'positions' | 'cell' | 'core'> {
  /** Absent where no ball has moved. */
  placeOf?(index: number): Vector;
  /** How aligning has turned it all. */
  turn?: Operator;
  /** Why something that the style asks for is not done. */
  problem?: string;
}

/** Copies that hold the same balls. */
export interface CopyGroup {
  marks?: Marks;
  has(index: number): boolean;
  copies: Copy[];
}

export interface Copies {
  groups: CopyGroup[];
  /** The balls that are in any of them. */
  marks?: Marks;
  /** The bonds from one repeat of the cell to the next, given a drawing's balls. */
  seams?(balls: readonly BallBatch[]): Omit<StickBatch, 'radius'>;
  problem?: string;
}
