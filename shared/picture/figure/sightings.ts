import type { Steps } from '../../async/steps.ts';
import { NO_ID, zAt } from '../../raster/depth/depth-buffer.ts';
import type { DrawScene } from '../../raster/drawable.ts';
import type { Drawing } from '../../raster/drawing.ts';
import { Darkness } from '../../raster/light/darkness.ts';
import { Haze } from '../../raster/light/lights.ts';
import { shadingFor } from '../../raster/light/shading.ts';
import type { Point, Tone } from './shape.ts';

const ROWS_PER_STEP = 32;
const WHITE = -1;

/** Something that shows, with the means over the samples at which it does. */
export interface Sighting extends Tone, Point {
  id: number;
  samples: number;
  /** Its place in the paint order. */
  rank: number;
}

/** What occlusion or edge shading leaves of white at each sample. */
export function* shadeWhite(
  scene: DrawScene,
  drawing: Drawing,
  ratio: number,
): Steps<Int32Array | undefined> {
  if (scene.look.shading === 'plain') return undefined;
  const { view } = drawing;
  const shading = shadingFor(scene.look.shading, view, ratio);
  const pixels = new Int32Array(view.width * view.height).fill(WHITE);
  const darkness = new Darkness();
  const noHaze = new Haze();
  noHaze.prepare({ ...scene, look: { ...scene.look, depthCue: 0 } }, view);
  darkness.clear(drawing, shading);
  for (let row = 0; row < 2 * view.height; row++) {
    if (row < view.height) darkness.measureRow(drawing, shading, row);
    else darkness.veilRow(drawing, pixels, noHaze, row - view.height);
    if (row % ROWS_PER_STEP === 0) yield;
  }
  return pixels;
}

/** All that has an id in the buffer, by that id. */
export function* findSightings({ buffer, view }: Drawing, shaded?: Int32Array): Steps<Map<number, Sighting>> {
  const sightings = new Map<number, Sighting>();
  for (let row = 0; row < view.height; row++) {
    let seen: Sighting | undefined;
    for (let column = 0, pixel = row * view.width; column < view.width; column++, pixel++) {
      const id = buffer.ids[pixel];
      if (id === NO_ID) continue;
      if (seen?.id !== id) {
        seen = sightings.get(id) ?? { id, samples: 0, rank: Infinity, kept: 0, x: 0, y: 0, z: 0 };
        if (seen.samples === 0) sightings.set(id, seen);
      }
      const share = 1 / ++seen.samples;
      seen.kept += ((shaded ? (shaded[pixel] & 255) / 255 : 1) - seen.kept) * share;
      seen.x += (column + 0.5 - seen.x) * share;
      seen.y += (row + 0.5 - seen.y) * share;
      seen.z += (zAt(view, buffer.closeness[pixel]) - seen.z) * share;
    }
    if (row % ROWS_PER_STEP === 0) yield;
  }
  return sightings;
}
