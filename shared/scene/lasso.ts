import { inTurn } from '../async/time-slices.ts';
import { extent } from '../data/summary.ts';
import { createChunkBuilder } from '../loading/chunk-buffers.ts';
import { drawsInPlace } from '../loading/plan.ts';
import { boxAround, boxSize, growBox } from '../projection/box.ts';
import { boxOnScreen, overlapOf } from '../projection/box-on-screen.ts';
import type { Box } from '../projection/camera.ts';
import type { Matrix } from '../projection/matrix.ts';
import { length, ZERO } from '../projection/vector.ts';
import { layerMatrix, pixelsPerUnit, type View } from '../projection/view.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import type { BallBatch } from '../raster/drawable.ts';
import { cutOfCopy } from './compose-copies.ts';
import type { ComposedLayer } from './compose-layer.ts';

const EVERYWHERE: Box = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };
const BANDS = 1024;
/** Every viewer holds the ids of what a lasso finds. */
const MOST_TESTED = 60e6;

/** An exact even-odd test, in which a point meets only the edges that cross its own band of the outline's height. */
function createOutlineTest(outline: readonly number[]): (x: number, y: number) => boolean {
  const corners = outline.length >> 1;
  const heights = outline.filter((_, at) => at % 2 === 1);
  const [top, bottom] = [
    heights.reduce((a, b) => Math.min(a, b), Infinity),
    heights.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  if (corners < 3 || !(bottom > top)) return () => false;
  const perPixel = (BANDS - 1) / (bottom - top);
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
    for (let band = Math.floor((upper - top) * perPixel); band <= (lower - top) * perPixel; band++)
      bands[band].push(upper, lower, x + (upper - y) * slope, slope);
  }
  const edges = Float64Array.from(bands.flat());
  const starts = new Uint32Array(BANDS + 1);
  for (const [band, own] of bands.entries()) starts[band + 1] = starts[band] + own.length;
  return (x, y) => {
    if (!(y >= top && y < bottom)) return false;
    const band = ((y - top) * perPixel) | 0;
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

/** Whether all of a box lies beside the outline, so that a chunk within it need not be loaded. */
function createMissTest(outline: readonly number[], matrix: Matrix, view: View): (box: Box) => boolean {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    extent(Float64Array.from(outline.filter((_, at) => at % 2 === axis))),
  );
  return (box) => {
    const shown = boxOnScreen(box, matrix, view);
    return (
      !shown ||
      shown.right < left - 1 ||
      shown.left > right + 1 ||
      shown.bottom < top - 1 ||
      shown.top > bottom + 1
    );
  };
}

function markWithin(
  { positions, colours }: BallBatch,
  { min, max }: Box,
  view: View,
  matrix: Matrix,
  contains: (x: number, y: number) => boolean,
  marks: Uint8Array,
): void {
  for (let ball = 0; ball < marks.length; ball++) {
    if (colours[ball] >>> 24 === 0) continue;
    const x = positions[3 * ball];
    const y = positions[3 * ball + 1];
    const z = positions[3 * ball + 2];
    if (x < min[0] || x > max[0] || y < min[1] || y > max[1] || z < min[2] || z > max[2]) continue;
    const depth = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
    if (depth <= view.nearest) continue;
    const scale = pixelsPerUnit(view, depth);
    const across = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
    const down = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
    if (contains(view.centreX + across * scale, view.centreY + down * scale)) marks[ball] = 1;
  }
}

/** Takes in the balls that are not loaded too, so a phone that shows a sample selects what a desktop does. */
export function lassoBalls(
  { view: { plan, chunks }, drawn, about }: ComposedLayer,
  outline: readonly number[],
  view: View,
): Promise<FoundBalls> {
  const contains = createOutlineTest(about.style.hidden ? [] : outline);
  const [{ transform, origin, cut = EVERYWHERE }] = drawn;
  const buildChunk = createChunkBuilder(plan, []);
  const places = new Map(chunks.map(({ index }, place) => [index, place]));
  const misses = createMissTest(outline, layerMatrix(view, transform, ZERO), view);
  const { cut: ends } = about.style;
  const isOutside = (bounds: Box): boolean => {
    const shown = ends
      ? overlapOf(bounds, growBox(boxAround([ends.min, ends.max]), 1e-6 * length(boxSize(plan.frame.core))))
      : bounds;
    return !shown || misses(shown);
  };

  async function mark(chunk: number): Promise<Uint8Array> {
    const place = places.get(chunk);
    const batches =
      place === undefined ? (await buildChunk(chunk)).batches : drawn.map(({ balls }) => balls[place]);
    const marks = new Uint8Array(plan.frame.chunks[chunk].count);
    for (const [drawing, batch] of batches.entries())
      for (const { operator } of plan.drawings[drawing].copies ?? [{}]) {
        const matrix = layerMatrix(view, { ...transform, operator }, origin);
        await inTurn(() => markWithin(batch, cutOfCopy(cut, operator), view, matrix, contains, marks));
      }
    return marks;
  }

  const reached = plan.frame.chunks.map(({ bounds, count }, chunk) =>
    bounds && drawsInPlace(plan) && !places.has(chunk) && isOutside(bounds) ? 0 : count,
  );
  if (reached.reduce((sum, count) => sum + count, 0) > MOST_TESTED)
    throw new RangeError(
      `A lasso reaches up to ${MOST_TESTED / 1e6} million balls. Draw a smaller one, or search for a range such as "x 10 to 20".`,
    );
  return findMarked(plan.recipe.source, plan.frame, (chunk) =>
    reached[chunk] > 0 ? mark(chunk) : undefined,
  );
}
