import type { Steps } from '../../async/steps.ts';
import { pixelsPerUnit } from '../../projection/view.ts';
import { closenessAt, FLAT, firstAbove, TILE_BITS, TILE_SIZE } from '../depth/depth-buffer.ts';
import type { Drawing } from '../drawing.ts';
import {
  type Canvas,
  CUT_LIGHT,
  FACING_LIGHT,
  LIGHT_MIDDLE,
  LIGHT_STEPS,
  lightIndex,
  litPixel,
  mixPixels,
} from '../light/lights.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH } from '../runs.ts';
import { isFlat, relief } from '../sizing.ts';
import { Saturation } from './saturation.ts';
import { Sphere } from './sphere.ts';

/** Roughly in pixels. */
const WORK_PER_STEP = 1 << 17;
const WORK_PER_BALL = 32;

const ball = new EyeBall();
const sphere = new Sphere();

/** Paints balls in the given order wherever they are in front of the opaque depth. They write ids, and no depth. */
export function* paintSorted(drawing: Drawing, canvas: Canvas, order: Uint32Array, cull: boolean): Steps {
  if (order.length === 0) return;
  const saturation = new Saturation(drawing.buffer);
  if (cull) yield* saturation.measure(drawing, order);
  for (let rank = 0; rank < order.length; ) {
    rank = paintBalls(drawing, canvas, saturation, order, rank);
    yield;
  }
}

/** Does a step's work, and returns the rank of the next ball. */
function paintBalls(
  drawing: Drawing,
  canvas: Canvas,
  saturation: Saturation,
  order: Uint32Array,
  first: number,
): number {
  const { view, sizes, buffer, runs } = drawing;
  let rank = first;
  for (let work = 0; work < WORK_PER_STEP && rank < order.length; rank++, work += WORK_PER_BALL) {
    const number = order[rank];
    const run = runs[number >> RUN_BITS];
    const index = run.start + (number & (RUN_LENGTH - 1));
    const colour = run.batch.colours[index] & 0xffffff;
    const opacity = Math.ceil(256 * run.layer.opacity) | 0;
    placeBall(run, index, view, sizes, ball);
    if (
      isFlat(ball.z - ball.radius, ball.radius * pixelsPerUnit(view, ball.z), view.nearest, sizes.flatRadius)
    ) {
      paintDisc(drawing, canvas, 2 * number + FLAT, colour, opacity);
      continue;
    }
    sphere.cover(ball, drawing);
    if (!buffer.mayShow(sphere.patch)) continue;
    sphere.trace(ball, view);
    paintSphere(drawing, canvas, saturation, rank, 2 * number, colour, opacity);
    work += sphere.patch.area;
  }
  return rank;
}

function paintDisc(
  { view, sizes, buffer }: Drawing,
  { pixels, haze }: Canvas,
  id: number,
  colour: number,
  opacity: number,
): void {
  const scale = pixelsPerUnit(view, ball.z);
  const x = view.centreX - 0.5 + ball.x * scale;
  const y = view.centreY - 0.5 + ball.y * scale;
  const radius = Math.max(ball.radius * scale, sizes.leastRadius);
  const closeness = Math.fround(closenessAt(view, ball.z - ball.radius));
  const paint = haze.veil(litPixel(colour, FACING_LIGHT), 0, haze.fadeAt(ball.z - ball.radius));
  const left = firstAbove(x - radius, buffer.left, buffer.right);
  const right = firstAbove(x + radius, buffer.left, buffer.right);
  const bottom = firstAbove(y + radius, buffer.top, buffer.bottom);
  for (let row = firstAbove(y - radius, buffer.top, buffer.bottom); row < bottom; row++) {
    const room = radius * radius - (row - y) * (row - y);
    for (let column = left; column < right; column++) {
      const pixel = buffer.origin + row * buffer.width + column;
      if ((column - x) * (column - x) < room && closeness > buffer.closeness[pixel]) {
        pixels[pixel] = mixPixels(pixels[pixel], paint, opacity);
        buffer.ids[pixel] = id;
      }
    }
  }
}

function paintSphere(
  { view, sizes, buffer }: Drawing,
  { pixels, lights, haze }: Canvas,
  saturation: Saturation,
  rank: number,
  id: number,
  colour: number,
  opacity: number,
): void {
  const { closeness: held, ids } = buffer;
  const { patch } = sphere;
  const { firstRanks } = saturation;
  const orthographic = view.orthographic === true;
  const zoom = +view.zoom;
  const focal = zoom * view.focalLength;
  const steps =
    (LIGHT_STEPS * relief(ball.radius * pixelsPerUnit(view, Math.abs(ball.z)), sizes)) / ball.radius;
  const lightColumn = LIGHT_MIDDLE - ball.x * steps;
  const lightRow = LIGHT_MIDDLE - ball.y * steps;
  const originX = view.centreX - 0.5;
  for (let row = patch.top | 0; row < patch.bottom; row++) {
    const start = buffer.origin + row * buffer.width;
    const tiles = saturation.rowStart(row);
    const y = (row + 0.5 - view.centreY) * steps;
    for (let column = patch.left | 0, right = patch.right | 0; column < right; column++) {
      if (firstRanks[tiles + (column >> TILE_BITS)] > rank) {
        column |= TILE_SIZE - 1;
        continue;
      }
      const pixel = (start + column) | 0;
      const closeness = sphere.closenessAt(column, row);
      if (!(Math.fround(closeness) > held[pixel])) continue;
      const perPixel = 1 / (orthographic ? zoom : closeness);
      const light =
        lights[lightIndex(lightColumn + (column - originX) * steps * perPixel, lightRow + y * perPixel)];
      const fade = haze.fadeAt(orthographic ? -closeness : focal * perPixel);
      const paint = haze.veil(litPixel(colour, closeness < sphere.cut ? light : CUT_LIGHT), 0, fade);
      pixels[pixel] = mixPixels(pixels[pixel], paint, opacity);
      ids[pixel] = id;
    }
  }
}
