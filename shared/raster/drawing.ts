import type { View } from '../projection/view.ts';
import type { DepthBuffer } from './depth-buffer.ts';
import type { Run } from './runs.ts';
import type { Sizes } from './sizing.ts';
import type { StickRun } from './sticks.ts';

/** What every pass of one picture works on. */
export interface Drawing {
  view: View;
  sizes: Sizes;
  buffer: DepthBuffer;
  runs: Run[];
  /** Numbered on from the runs of balls. */
  stickRuns: StickRun[];
}
