import { EMPTY } from './depth-buffer.ts';
import type { Shading } from './shading.ts';
import type { Stage } from './stage.ts';

/** How many pixels away a shading looks, its averaging included. */
export function shadingReach({ taps, period }: Shading): number {
  return (
    taps.reduce((reach, value, at) => (at % 3 === 2 ? reach : Math.max(reach, Math.abs(value))), 0) + period
  );
}

/** Works out a row of darkness, from 0 to 255 and not yet averaged, indexed like the depth buffer. */
export function darkenRow(
  { view, buffer }: Stage,
  shading: Shading,
  row: number,
  darkness: Uint8Array,
): void {
  const { period, tapsPerPixel, taps } = shading;
  const { closeness, left, right, top, bottom, width } = buffer;
  const start = buffer.origin + row * width;
  const fullScale = (255 * shading.strength) / tapsPerPixel;
  const rowSets = (row % period) * period;
  for (let column = left; column < right; column++) {
    const here = closeness[start + column];
    if (here === EMPTY) {
      darkness[start + column] = 0;
      continue;
    }
    const pixelsPerCloseness = view.orthographic ? view.zoom : (view.zoom * view.focalLength) / here;
    const first = 3 * tapsPerPixel * (rowSets + (column % period));
    let sum = 0;
    for (let tap = first; tap < first + 3 * tapsPerPixel; tap += 3) {
      const x = column + (taps[tap] | 0);
      const y = row + (taps[tap + 1] | 0);
      if (x < left || x >= right || y < top || y >= bottom) continue;
      const rise = (closeness[buffer.origin + y * width + x] - here) * pixelsPerCloseness * taps[tap + 2];
      // Holds the rise within 0 and 1 with no branch.
      const above = (rise + Math.abs(rise)) * 0.5;
      sum += (above + 1 - Math.abs(above - 1)) * 0.5;
    }
    darkness[start + column] = sum * fullScale + 0.5;
  }
}

/** The averaged darkness of a row, by column of the picture. `sums` has room for a period beyond the last. */
export function averageRow(
  { buffer }: Stage,
  period: number,
  row: number,
  darkness: Uint8Array,
  sums: Uint16Array,
): void {
  const { left, right, width } = buffer;
  const lead = period >> 1;
  sums.fill(0, left, right + period);
  for (let y = Math.max(buffer.top, row - lead); y < Math.min(buffer.bottom, row - lead + period); y++) {
    const start = buffer.origin + y * width;
    for (let column = left; column < right; column++) sums[column + lead] += darkness[start + column];
  }
  let total = 0;
  for (let column = left; column < left + period - 1; column++) total += sums[column];
  const share = 65536 / (period * period);
  for (let column = left; column < right; column++) {
    const leaving = sums[column];
    total += sums[column + period - 1];
    sums[column] = Math.imul(total, share) >> 16;
    total -= leaving;
  }
}
