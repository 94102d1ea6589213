import { GROUP_SIZE } from '../depth/clusters.ts';
import { FLAT } from '../depth/depth-buffer.ts';
import type { Target } from '../depth/visibility.ts';
import { isWithin, RUN_LENGTH, type Run } from '../runs.ts';
import { grow, isFlat } from '../sizing.ts';

/*
 * A strip is up to a group of shown balls, placed together before any is drawn: two small loops are quicker than one
 * large one. Its arrays are constants of this module, which the compiler addresses directly. All rasterisers share
 * them, so they hold nothing across a pause.
 */

/** A disc's centre and radius are whole numbers of so many parts of a pixel. */
export const SUBPIXEL_BITS = 6;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;

/** Each disc is a column, a row and a radius, with the pixels' middles at whole pixels, its closeness and its id. */
export const DISC_LENGTH = 5;
export const discs = new Int32Array(DISC_LENGTH * GROUP_SIZE);
export const discFloats = new Float32Array(discs.buffer);

/** Each sphere is x, y, z and a radius in eye space, and its id. */
export const SPHERE_LENGTH = 5;
export const spheres = new Float64Array(SPHERE_LENGTH * GROUP_SIZE);

/** Where the discs and the spheres end in their arrays. */
export const strip = { discsEnd: 0, spheresEnd: 0 };

/**
 * Places `count` balls from the one numbered `first`. Here and in the other hot loops, `+` and `| 0` unbox a field once,
 * which the compiler would otherwise do for every ball.
 */
export function placeStrip({ view, sizes, buffer }: Target, run: Run, first: number, count: number): void {
  const { matrix, batch, layer } = run;
  const { positions, radii, colours } = batch;
  const { cut } = layer;
  const orthographic = view.orthographic === true;
  const focalLength = +view.focalLength;
  const focal = view.zoom * focalLength;
  const subpixelFocal = focal * SUBPIXELS;
  const nearest = +view.nearest;
  const centreX = (view.centreX - 0.5) * SUBPIXELS + 0.5;
  const centreY = (view.centreY - 0.5) * SUBPIXELS + 0.5;
  const widest = Math.max(sizes.flatRadius, sizes.grownRadius) + 1;
  const left = (buffer.left - widest) * SUBPIXELS;
  const right = (buffer.right + widest) * SUBPIXELS;
  const top = (buffer.top - widest) * SUBPIXELS;
  const bottom = (buffer.bottom + widest) * SUBPIXELS;
  const flatRadius = sizes.flatRadius * SUBPIXELS;
  const leastRadius = Math.ceil(sizes.leastRadius * SUBPIXELS) | 0;
  const growth = +run.growth;
  const grownRadius = sizes.grownRadius * run.grownShare * SUBPIXELS;
  const radiusScale = +layer.radiusScale;
  const eachRadius = typeof radii === 'number' ? undefined : radii;
  const sameRadius = typeof radii === 'number' ? radii * radiusScale : 0;
  const start = (run.start + (first & (RUN_LENGTH - 1))) | 0;
  const end = (start + count) | 0;
  const firstId = (first - start) << 1;
  let disc = 0;
  let sphere = 0;
  for (let index = start; index < end; index++) {
    const at = Math.imul(3, index);
    const fileX = positions[at];
    const fileY = positions[(at + 1) | 0];
    const fileZ = positions[(at + 2) | 0];
    if (colours[index] >>> 24 === 0 || (cut !== undefined && !isWithin(cut, positions, at))) continue;
    const z = matrix[2] * fileX + matrix[6] * fileY + matrix[10] * fileZ + matrix[14];
    const scale = subpixelFocal / (orthographic ? focalLength : z);
    const x = matrix[0] * fileX + matrix[4] * fileY + matrix[8] * fileZ + matrix[12];
    const y = matrix[1] * fileX + matrix[5] * fileY + matrix[9] * fileZ + matrix[13];
    const ownRadius = eachRadius === undefined ? sameRadius : eachRadius[index] * radiusScale;
    const radius = growth === 1 ? ownRadius : grow(ownRadius, growth, grownRadius / scale);
    const id = (firstId + (index << 1)) | 0;
    if (isFlat(z - radius, ownRadius * scale, nearest, flatRadius)) {
      const column = centreX + x * scale;
      const row = centreY + y * scale;
      if (!(column > left && column < right && row > top && row < bottom)) continue;
      discs[disc] = column;
      discs[(disc + 1) | 0] = row;
      discs[(disc + 2) | 0] = Math.max((radius * scale) | 0, leastRadius);
      discFloats[(disc + 3) | 0] = orthographic ? radius - z : focal / (z - radius);
      discs[(disc + 4) | 0] = id | FLAT;
      disc = (disc + DISC_LENGTH) | 0;
    } else {
      spheres[sphere] = x;
      spheres[(sphere + 1) | 0] = y;
      spheres[(sphere + 2) | 0] = z;
      spheres[(sphere + 3) | 0] = radius;
      spheres[(sphere + 4) | 0] = id;
      sphere = (sphere + SPHERE_LENGTH) | 0;
    }
  }
  strip.discsEnd = disc;
  strip.spheresEnd = sphere;
}
