import type { Matrix } from '../projection/matrix.ts';
import type { DrawLayer, StickBatch } from './drawable.ts';
import type { Run } from './runs.ts';
import type { Target } from './visibility.ts';

export interface StickRun {
  layer: DrawLayer;
  batch: StickBatch;
  start: number;
  count: number;
  matrix: Matrix;
}

/** What every pass of one picture works on. */
export interface Drawing extends Target {
  runs: Run[];
  /** Numbered on from the runs of balls. */
  stickRuns: StickRun[];
}
