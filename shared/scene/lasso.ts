import { inTurn } from '../async/time-slices.ts';
import { createChunkBuilder } from '../loading/chunk-buffers.ts';
import type { Matrix } from '../projection/matrix.ts';
import { layerMatrix, pixelsPerUnit, type View } from '../projection/view.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import { createOutlineTest } from '../query/matching/polygon.ts';
import type { BallBatch, Cut } from '../raster/drawable.ts';
import { isWithin } from '../raster/runs.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { cutOfCopy } from './compose-parts.ts';

function markWithin(
  { positions, colours }: BallBatch,
  cut: Cut | undefined,
  view: View,
  matrix: Matrix,
  contains: (x: number, y: number) => boolean,
  marks: Uint8Array,
): void {
  for (let ball = 0; ball < marks.length; ball++) {
    if (colours[ball] >>> 24 === 0 || (cut && !isWithin(cut, positions, 3 * ball))) continue;
    const x = positions[3 * ball];
    const y = positions[3 * ball + 1];
    const z = positions[3 * ball + 2];
    const depth = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
    if (depth <= view.nearest) continue;
    const scale = pixelsPerUnit(view, depth);
    const across = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
    const down = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
    if (contains(view.centreX + across * scale, view.centreY + down * scale)) marks[ball] = 1;
  }
}

/** Goes by where balls are drawn, in any copy. Those that are not loaded count too, so a phone selects what a desktop does. */
export function lassoDrawn(
  { view: { plan, chunks }, drawn, about }: ComposedLayer,
  outline: readonly number[],
  view: View,
): Promise<FoundBalls> {
  const contains = createOutlineTest(about.style.hidden ? [] : outline);
  const [{ transform, origin, cut }] = drawn;
  const buildChunk = createChunkBuilder(plan, []);
  const places = new Map(chunks.map(({ index }, place) => [index, place]));

  async function mark(chunk: number): Promise<Uint8Array> {
    const place = places.get(chunk);
    const batches =
      place === undefined ? (await buildChunk(chunk)).batches : drawn.map(({ balls }) => balls[place]);
    const marks = new Uint8Array(plan.frame.chunks[chunk].count);
    for (const [drawing, batch] of batches.entries())
      for (const { operator } of plan.drawings[drawing].copies ?? [{}]) {
        const matrix = layerMatrix(view, { ...transform, operator }, origin);
        await inTurn(() =>
          markWithin(batch, cut && cutOfCopy(cut, operator, origin), view, matrix, contains, marks),
        );
      }
    return marks;
  }

  return findMarked(plan.recipe.source, plan.frame, mark);
}
