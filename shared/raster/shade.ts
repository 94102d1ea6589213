import { pixelsPerUnit } from '../projection/view.ts';
import { Capsule } from './capsule.ts';
import { closenessAt, EMPTY, FLAT, zAt } from './depth-buffer.ts';
import { CUT_LIGHT, FACING_LIGHT, type Haze, lightIndex } from './lights.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH } from './runs.ts';
import { relief } from './sizing.ts';
import type { Stage } from './stage.ts';
import { stickRunOf } from './sticks.ts';

/** Where colours go, and what they are made with. */
export interface Canvas {
  /** Indexed like the depth buffer, less one. */
  pixels: Int32Array;
  lights: Int32Array;
  haze: Haze;
}

const ball = new EyeBall();
const capsule = new Capsule();

/** Colours each pixel of a row once, from its id and depth. `darkness` is by column. */
export function shadeRow(
  stage: Stage,
  { pixels, lights, haze }: Canvas,
  row: number,
  darkness: Uint16Array,
): void {
  const { view, sizes, buffer, runs } = stage;
  const { closeness, ids, left, right } = buffer;
  const start = buffer.origin + row * buffer.width;
  const cut = Math.fround(closenessAt(view, view.nearest));
  const perZoom = 1 / view.zoom;
  const y = row + 0.5 - view.centreY;
  let id = -1;
  let colour = 0;
  let perRadius = 0;
  for (let column = left; column < right; column++) {
    const pixel = start + column;
    const here = closeness[pixel];
    if (here === EMPTY) {
      pixels[pixel - 1] = haze.background;
      continue;
    }
    const z = zAt(view, here);
    const perPixel = view.orthographic ? perZoom : 1 / here;
    const x = column + 0.5 - view.centreX;
    if (ids[pixel] !== id) {
      id = ids[pixel];
      const number = id >> 1;
      const stickRun = stickRunOf(stage, number);
      if (stickRun) {
        const index = stickRun.start + (number & (RUN_LENGTH - 1));
        capsule.place(stickRun.batch, index, stickRun.matrix);
        // Each pixel of a stick is lit as a ball at the nearest point of its line.
        const share = capsule.shareAt(x * perPixel, y * perPixel, z);
        colour = stickRun.batch.colours[2 * index + (share < 0.5 ? 0 : 1)] | 0;
        ball.x = capsule.x + capsule.alongX * share;
        ball.y = capsule.y + capsule.alongY * share;
        perRadius = id & FLAT ? 0 : 1 / capsule.radius;
        id = -1;
      } else {
        const run = runs[number >> RUN_BITS];
        const index = run.start + (number & (RUN_LENGTH - 1));
        colour = run.batch.colours[index] | 0;
        perRadius = 0;
        if (!(id & FLAT)) {
          placeBall(run, index, view, sizes, ball);
          perRadius = relief(ball.radius * pixelsPerUnit(view, Math.abs(ball.z)), sizes) / ball.radius;
        }
      }
    }
    let light = FACING_LIGHT;
    if (here >= cut) light = CUT_LIGHT;
    else if (perRadius !== 0)
      light = lights[lightIndex((x * perPixel - ball.x) * perRadius, (y * perPixel - ball.y) * perRadius)];
    pixels[pixel - 1] = haze.pixel(colour, light, darkness[column], haze.fadeAt(z));
  }
}
