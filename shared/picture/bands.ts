import { createRasteriser } from '../raster/rasteriser.ts';
import type { Shot } from './shot.ts';

/** Bounds the renderer's buffers, whatever the picture's size. */
const BAND_PIXELS = 2 ** 21;

/** Whole rows of a picture, as RGBA. */
export interface Band {
  top: number;
  height: number;
  pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** Draws the balls from the top down. Yields nothing every few milliseconds, where a page may pause. */
export function* drawBands(shot: Shot, rasteriser = createRasteriser()): Generator<Band | undefined, void> {
  const { drawable, camera, viewport, pixelRatio, width } = shot;
  const rows = Math.floor(BAND_PIXELS / width);
  for (let top = 0; top < shot.height; top += rows) {
    const region = { left: 0, top, width, height: Math.min(rows, shot.height - top) };
    const steps = rasteriser.drawInSteps(drawable, camera, viewport, { pixelRatio, smooth: true, region });
    let step = steps.next();
    for (; !step.done; step = steps.next()) yield undefined;
    yield { top, height: region.height, pixels: step.value.pixels };
  }
}
