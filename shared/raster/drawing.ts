import type { Matrix } from '../projection/matrix.ts';
import type { Target } from './depth/visibility.ts';
import type { DrawLayer, StickBatch } from './drawable.ts';
import type { PlacedMesh } from './meshes/meshes.ts';
import { RUN_BITS, type Run } from './runs.ts';

export interface StickRun {
  layer: DrawLayer;
  batch: StickBatch;
  start: number;
  count: number;
  matrix: Matrix;
}

/** A mesh, or a part of a long one. */
export interface MeshRun extends PlacedMesh {
  /** Among all the picture's runs. */
  number: number;
  start: number;
  count: number;
  /** Of the whole mesh, from `projectVertices`. */
  vertices: Float32Array;
}

/** The run of the triangle with this number, if it is one. */
export function meshRunOf(runs: readonly MeshRun[], number: number): MeshRun {
  return runs[(number >> RUN_BITS) - runs[0]?.number];
}

/** What every pass of one picture works on. */
export interface Drawing extends Target {
  runs: Run[];
  /** Numbered on from the runs of balls. */
  stickRuns: StickRun[];
  meshRuns: MeshRun[];
}
