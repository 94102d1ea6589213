import { cellCorners, edgesOf } from '../chemistry/cell.ts';
import type { Cell } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { subtract } from '../projection/vector.ts';
import type { StickBatch } from '../raster/drawable.ts';
import type { Axes, Segment } from './axes.ts';
import type { Theme } from './theme.ts';

function lineBatch(segments: Segment[], origin: Vector, colour: number): StickBatch {
  return {
    ends: Float32Array.from(segments.flat().flatMap((point) => subtract(point, origin))),
    colours: new Uint32Array(2 * segments.length).fill(colour),
    radius: 0,
  };
}

/** The lines of the cell and the axes. Of two that coincide the first shows, so the grid comes last. */
export function guideLines(
  cell: Cell | undefined,
  axes: Axes | undefined,
  origin: Vector,
  theme: Theme,
): StickBatch[] {
  const lines = [...(cell ? edgesOf(cellCorners(cell)) : []), ...(axes?.lines ?? [])];
  return [lineBatch(lines, origin, theme.line), lineBatch(axes?.grid ?? [], origin, theme.grid)].filter(
    ({ ends }) => ends.length > 0,
  );
}
