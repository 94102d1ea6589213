import { extent } from '../../data/summary.ts';
import { boxCorners } from '../../projection/box.ts';
import type { Box } from '../../projection/camera.ts';
import { createMask } from '../masks.ts';
import type { Polygon } from '../predicate.ts';
import { type Matcher, type QueryScope, work } from './matcher.ts';

const BANDS = 1024;
/** Shows each ball at its own x and y. */
const FROM_ABOVE = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1];

/** An exact even-odd test, in which a point meets only the edges that cross its own band of the outline's height. */
export function createOutlineTest(outline: readonly number[]): (x: number, y: number) => boolean {
  const corners = outline.length >> 1;
  const [top, bottom] = extent(Float64Array.from(outline.filter((_, at) => at % 2 === 1)));
  if (corners < 3 || !(bottom > top)) return () => false;
  const perUnit = (BANDS - 1) / (bottom - top);
  const bands = Array.from({ length: BANDS }, (): number[] => []);
  for (let corner = 0; corner < corners; corner++) {
    const next = (corner + 1) % corners;
    const [x, y, nextX, nextY] = [
      outline[2 * corner],
      outline[2 * corner + 1],
      outline[2 * next],
      outline[2 * next + 1],
    ];
    if (y === nextY) continue;
    const [upper, lower] = y < nextY ? [y, nextY] : [nextY, y];
    const slope = (nextX - x) / (nextY - y);
    for (let band = Math.floor((upper - top) * perUnit); band <= (lower - top) * perUnit; band++)
      bands[band].push(upper, lower, x + (upper - y) * slope, slope);
  }
  const edges = Float64Array.from(bands.flat());
  const starts = new Uint32Array(BANDS + 1);
  for (const [band, own] of bands.entries()) starts[band + 1] = starts[band] + own.length;
  return (x, y) => {
    if (!(y >= top && y < bottom)) return false;
    const band = ((y - top) * perUnit) | 0;
    let inside = false;
    for (let edge = starts[band]; edge < starts[band + 1]; edge += 4)
      if (
        y >= edges[edge] &&
        y < edges[edge + 1] &&
        x < edges[edge + 2] + (y - edges[edge]) * edges[edge + 3]
      )
        inside = !inside;
    return inside;
  };
}

/** Whether any edge of an outline may pass through a rectangle. */
function mayCross(outline: readonly number[], sides: readonly (readonly [number, number])[]): boolean {
  for (let at = 0; at < outline.length; at += 2) {
    const overlaps = sides.every(([low, high], axis) => {
      const [from, to] = [outline[at + axis], outline[(at + 2 + axis) % outline.length]];
      return Math.min(from, to) <= high && Math.max(from, to) >= low;
    });
    if (overlaps) return true;
  }
  return false;
}

export function matchPolygon(scope: QueryScope, { corners, through = FROM_ABOVE }: Polygon): Matcher {
  const { source, frame } = scope;
  const contains = createOutlineTest(corners);
  const weights = Float64Array.from(through);
  const weigh = (row: number, x: number, y: number, z: number): number =>
    weights[4 * row] * x + weights[4 * row + 1] * y + weights[4 * row + 2] * z + weights[4 * row + 3];

  /** Whether every ball in a box is inside or none is. Undefined where the box alone does not tell. */
  function judge(box: Box): boolean | undefined {
    const [across, down, divisors, depths] = [0, 1, 2, 3].map((row) =>
      Float64Array.from(boxCorners(box), (corner) => weigh(row, ...corner)),
    );
    if (depths.every((depth) => depth <= 0)) return false;
    if (divisors.some((divisor) => divisor <= 0)) return undefined;
    const sides = [across, down].map((sums) => extent(sums.map((sum, corner) => sum / divisors[corner])));
    if (mayCross(corners, sides)) return undefined;
    return contains(sides[0][0], sides[1][0]) && (depths.every((depth) => depth > 0) || undefined);
  }

  function verdictOn(chunk: number): boolean | undefined {
    const { bounds } = frame.chunks[chunk];
    return bounds && judge(bounds);
  }

  return {
    local: true,
    spatial: true,
    inputs: (chunk) => frame.positions(chunk).key,
    misses: (chunk) => verdictOn(chunk) === false,
    async mark(chunk) {
      const [mask, verdict] = [createMask(frame.chunks[chunk].count), verdictOn(chunk)];
      if (verdict !== undefined) return mask.fill(+verdict);
      const positions = await source.load(frame.positions(chunk));
      return work(scope, () => {
        for (let ball = 0; ball < mask.length; ball++) {
          const x = positions.x[ball];
          const y = positions.y[ball];
          const z = positions.z[ball];
          const divisor = weigh(2, x, y, z);
          if (weigh(3, x, y, z) > 0 && contains(weigh(0, x, y, z) / divisor, weigh(1, x, y, z) / divisor))
            mask[ball] = 1;
        }
        return mask;
      });
    },
  };
}
