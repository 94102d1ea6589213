import type { Box } from './camera.ts';
import type { Matrix } from './matrix.ts';
import { pixelsPerUnit, type View } from './view.ts';

/** In pixels from the top left. */
export interface ScreenBox {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The pixels for each world unit at its nearest. */
  scale: number;
}

/** A box's corners in eye space, used again for each box. */
const corners = new Float64Array(24);

/** The part of a box that lies within another, if there is any. */
export function overlapOf(box: Box, { min, max }: Box): Box | undefined {
  const [low, high] = [
    box.min.map((value, axis) => Math.max(value, min[axis])),
    box.max.map((value, axis) => Math.min(value, max[axis])),
  ];
  return low.every((value, axis) => value <= high[axis])
    ? { min: [low[0], low[1], low[2]], max: [high[0], high[1], high[2]] }
    : undefined;
}

/** A rectangle that holds all that shows of a box, which `matrix` takes to eye space. Undefined if it is behind the near cut. */
export function boxOnScreen({ min, max }: Box, matrix: Matrix, view: View): ScreenBox | undefined {
  for (let corner = 0; corner < 8; corner++) {
    const x = (corner & 1 ? max : min)[0];
    const y = (corner & 2 ? max : min)[1];
    const z = (corner & 4 ? max : min)[2];
    for (let row = 0; row < 3; row++)
      corners[3 * corner + row] =
        matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row];
  }
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity, scale: 0 };
  function add(x: number, y: number, z: number): void {
    const scale = pixelsPerUnit(view, z);
    box.left = Math.min(box.left, view.centreX + x * scale);
    box.right = Math.max(box.right, view.centreX + x * scale);
    box.top = Math.min(box.top, view.centreY + y * scale);
    box.bottom = Math.max(box.bottom, view.centreY + y * scale);
    box.scale = Math.max(box.scale, scale);
  }
  for (let corner = 0; corner < 8; corner++) {
    const at = 3 * corner;
    if (corners[at + 2] < view.nearest) continue;
    add(corners[at], corners[at + 1], corners[at + 2]);
    // An edge that passes the near cut ends there.
    for (let bit = 1; bit < 8; bit *= 2) {
      const other = 3 * (corner ^ bit);
      if (corners[other + 2] >= view.nearest) continue;
      const share = (corners[at + 2] - view.nearest) / (corners[at + 2] - corners[other + 2]);
      const along = (row: number): number =>
        corners[at + row] + share * (corners[other + row] - corners[at + row]);
      add(along(0), along(1), view.nearest);
    }
  }
  return box.scale > 0 ? box : undefined;
}
