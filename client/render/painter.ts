import type { Region } from '#shared/raster/depth/depth-buffer';
import type { DrawScene } from '#shared/raster/drawable';
import type { BallPick } from '#shared/raster/pick';
import type { Shot } from './change.ts';

export interface PaintJob extends Shot {
  /** Smooths the edges of the picture on screen, which is of the same shot. */
  smooth: boolean;
  /** Makes the painter work in short slices, between which it gives up once aborted. */
  slicing?: { signal: AbortSignal; ballsPerSlice: number };
  /** Called in the same task that completes the picture on the canvas. */
  onShown(): void;
}

export interface PickJob extends Shot {
  /** In CSS pixels. */
  x: number;
  y: number;
  reach: number;
  /** The pixels within reach. Drawing them afresh is quick, and need not wait for a picture under way. */
  region: Region;
}

/** What pictures cost a painter, and may cost. */
export interface Costs {
  /** How many pixels cost as much as a ball. */
  pixelsPerBall: number;
  /** The work tried for a moving picture before any has been timed. */
  firstAllowance: number;
  /** Detail is chosen to take this long, and given up only beyond the limit, so that it does not flicker. */
  targetMilliseconds: number;
  limitMilliseconds: number;
}

/** One way to draw on a canvas. It decides nothing about when to draw, or in how much detail. */
export interface Painter {
  /** In pixels, of the largest picture that the GPU takes. */
  readonly longestSide: number;
  readonly costs: Costs;
  /** One at a time. Resolves when the work is really over, with the milliseconds that the drawing itself took. */
  paint(job: PaintJob): Promise<number>;
  pick(job: PickJob): Promise<BallPick | null>;
  /** Frees all that is held for arrays outside this scene. */
  keepOnly(scene: DrawScene): void;
  dispose(): void;
}

/** Setting a canvas's size clears it and is slow, even when nothing changes. */
export function resizeCanvas(canvas: { width: number; height: number }, width: number, height: number): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

/** For `catch`: a picture that gave way to a newer one is no failure. */
export function nullIfAborted(signal: AbortSignal): (error: unknown) => null {
  return (error) => {
    if (error !== signal.reason) throw error;
    return null;
  };
}
