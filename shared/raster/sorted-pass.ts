import type { Steps } from '../projection/steps.ts';
import { pixelsPerUnit } from '../projection/view.ts';
import { closenessAt, FLAT, firstAbove, zAt } from './depth-buffer.ts';
import {
  CUT_LIGHT,
  FACING_LIGHT,
  LIGHT_MIDDLE,
  LIGHT_STEPS,
  lightIndex,
  litPixel,
  mixPixels,
} from './lights.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH } from './runs.ts';
import type { Canvas } from './shade.ts';
import { isFlat, relief } from './sizing.ts';
import { Sphere } from './sphere.ts';
import type { Stage } from './stage.ts';

const BALLS_PER_STEP = 2048;

const ball = new EyeBall();
const sphere = new Sphere();

/** Paints balls in the given order wherever they are in front of the opaque depth. They write ids, and no depth. */
export function* paintSorted(stage: Stage, canvas: Canvas, order: Uint32Array): Steps {
  for (let first = 0; first < order.length; first += BALLS_PER_STEP) {
    paintBalls(stage, canvas, order.subarray(first, first + BALLS_PER_STEP));
    yield;
  }
}

function paintBalls(stage: Stage, canvas: Canvas, numbers: Uint32Array): void {
  const { view, sizes, runs } = stage;
  for (let rank = 0; rank < numbers.length; rank++) {
    const number = numbers[rank];
    const run = runs[number >> RUN_BITS];
    const index = run.start + (number & (RUN_LENGTH - 1));
    const colour = run.batch.colours[index] & 0xffffff;
    const opacity = Math.ceil(256 * run.layer.opacity) | 0;
    placeBall(run, index, view, sizes, ball);
    if (isFlat(ball.z, ball.radius, pixelsPerUnit(view, ball.z), view.nearest, sizes.flatRadius))
      paintDisc(stage, canvas, 2 * number + FLAT, colour, opacity);
    else paintSphere(stage, canvas, 2 * number, colour, opacity);
  }
}

function paintDisc(
  { view, sizes, buffer }: Stage,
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
  stage: Stage,
  { pixels, lights, haze }: Canvas,
  id: number,
  colour: number,
  opacity: number,
): void {
  const { view, sizes, buffer } = stage;
  sphere.cover(ball, stage);
  if (!buffer.mayShow(sphere.patch)) return;
  const steps =
    (LIGHT_STEPS * relief(ball.radius * pixelsPerUnit(view, Math.abs(ball.z)), sizes)) / ball.radius;
  const { left, top, right, bottom } = sphere.patch;
  sphere.trace(ball, view);
  for (let row = top; row < bottom; row++) {
    const start = buffer.origin + row * buffer.width;
    for (let column = left; column < right; column++) {
      const pixel = start + column;
      const closeness = sphere.closenessAt(column, row);
      if (!(Math.fround(closeness) > buffer.closeness[pixel])) continue;
      const perPixel = 1 / (view.orthographic ? view.zoom : closeness);
      const lightColumn = LIGHT_MIDDLE + ((column + 0.5 - view.centreX) * perPixel - ball.x) * steps;
      const lightRow = LIGHT_MIDDLE + ((row + 0.5 - view.centreY) * perPixel - ball.y) * steps;
      const light = closeness < sphere.cut ? lights[lightIndex(lightColumn, lightRow)] : CUT_LIGHT;
      const paint = haze.veil(litPixel(colour, light), 0, haze.fadeAt(zAt(view, closeness)));
      pixels[pixel] = mixPixels(pixels[pixel], paint, opacity);
      buffer.ids[pixel] = id;
    }
  }
}
