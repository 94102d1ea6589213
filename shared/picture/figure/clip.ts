import { contours } from 'd3-contour';
import simplify from 'simplify-js';
import type { Surface } from '../../raster/depth/coverage.ts';
import { type DepthBuffer, EMPTY } from '../../raster/depth/depth-buffer.ts';

/** All in samples. A hole reaches this far past the shape's outline, so that no fringe of the shape is left. */
const OVERHANG = 2;
const TOLERANCE = 0.7;
const LEAST_HOLE = 4;

/** The outlines of the marked samples of a grid whose corner is at `left`, `top`, as path data. */
function trace(marks: Uint8Array, width: number, left: number, top: number): string {
  const grid = contours()
    .size([width, marks.length / width])
    .smooth(false);
  const rings = grid.contour(marks as unknown as number[], 0.5).coordinates.flat();
  return rings
    .map((ring) =>
      simplify(
        ring.map(([x, y]) => ({ x, y })),
        TOLERANCE,
        true,
      ).slice(1),
    )
    .filter((points) => points.length > 2)
    .map((points) => `M${points.map(({ x, y }) => `${left + x} ${top + y}`).join(' ')}z`)
    .join('');
}

/**
 * Painting from far to near goes wrong where shapes pierce one another. This gives the path, if one is needed, that
 * keeps a shape off the samples at which something nearer was painted before it. `ranks` has each sample's place in
 * the paint order. Outlines that nothing pierces stay true curves.
 */
export function clipPath(
  surface: Surface,
  overshoots: boolean,
  rank: number,
  ranks: Int32Array,
  buffer: DepthBuffer,
): string | undefined {
  const { left, top, right, bottom } = surface.patch;
  const marked: number[] = [];
  const box = { left: right, top: bottom, right: left, bottom: top };
  for (let row = top; row < bottom; row++) {
    for (let column = left, pixel = row * buffer.width + left; column < right; column++, pixel++) {
      const held = ranks[pixel] < rank ? buffer.closeness[pixel] : EMPTY;
      if (held === EMPTY && !overshoots) continue;
      const own = surface.closenessAt(column, row);
      // A shape that overshoots is marked where it belongs, and any other where it does not.
      if (own === EMPTY || held >= Math.fround(own) === overshoots) continue;
      marked.push(column, row);
      box.left = Math.min(box.left, column);
      box.right = Math.max(box.right, column + 1);
      box.top = Math.min(box.top, row);
      box.bottom = row + 1;
    }
  }
  if (marked.length < 2 * LEAST_HOLE) return overshoots ? '' : undefined;
  const [gridLeft, gridTop] = [box.left - OVERHANG, box.top - OVERHANG];
  const width = box.right + OVERHANG - gridLeft;
  const marks = new Uint8Array(width * (box.bottom + OVERHANG - gridTop));
  const markAt = (column: number, row: number): number => (row - gridTop) * width + column - gridLeft;
  for (let at = 0; at < marked.length; at += 2) marks[markAt(marked[at], marked[at + 1])] = 1;
  if (overshoots) return trace(marks, width, gridLeft, gridTop);
  for (let at = 0; at < marked.length; at += 2) {
    for (let step = -OVERHANG; step <= OVERHANG; step++) {
      for (let axis = 0; axis < 2; axis++) {
        const column = marked[at] + step * (1 - axis);
        const row = marked[at + 1] + step * axis;
        if (!marks[markAt(column, row)] && surface.closenessAt(column, row) === EMPTY)
          marks[markAt(column, row)] = 1;
      }
    }
  }
  const holes = trace(marks, width, gridLeft, gridTop);
  const margin = OVERHANG + 1;
  return holes
    ? `M${left - margin} ${top - margin}H${right + margin}V${bottom + margin}H${left - margin}z${holes}`
    : undefined;
}
