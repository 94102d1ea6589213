import { boxCentre, boxSize } from '../../projection/box.ts';
import type { Box } from '../../projection/camera.ts';
import { add, length, normalise } from '../../projection/vector.ts';
import { toEyeSpace, type View } from '../../projection/view.ts';

/*
 * Every renderer colours a pixel in these steps, on sRGB values as they are:
 *   lit    = mix(colour · diffuse, white, specular)
 *   shaded = lit · (1 − darkness)
 *   pixel  = mix(shaded, background, fade), with premultiplied alpha, so a clear background is all zeros
 * The second pass leaves out the darkness, and then takes mix(what is there, pixel, opacity).
 */

/** Towards the light, in eye space: above the viewer's left shoulder. */
export const LIGHT = normalise([-0.4, -0.55, -0.75]);
export const HALFWAY = normalise(add(LIGHT, [0, 0, -1]));
export const AMBIENT = 0.42;
export const KEY_LIGHT = 0.42;
/** A light at the eye, which rounds off the side that the key light misses. */
export const HEAD_LIGHT = 0.22;
export const SPECULAR = 0.26;
export const SHININESS = 36;

/** How brightly the face shows where the near cut slices a ball. */
export const CUT_FACE_LIGHT = 0.8;

/** The light on a surface whose unit normal has this x and y in eye space, and faces the eye. */
export function lightAt(x: number, y: number): { diffuse: number; specular: number } {
  const facing = Math.sqrt(Math.max(0, 1 - x * x - y * y));
  const key = Math.max(0, x * LIGHT[0] + y * LIGHT[1] - facing * LIGHT[2]);
  const glint = Math.max(0, x * HALFWAY[0] + y * HALFWAY[1] - facing * HALFWAY[2]);
  return {
    diffuse: Math.min(1, AMBIENT + KEY_LIGHT * key + HEAD_LIGHT * facing),
    specular: SPECULAR * glint ** SHININESS,
  };
}

/** The z of eye space over which `fade` rises evenly from 0 to the look's `depthCue`. */
export function depthCueSpan(view: View, bounds: Box): { start: number; end: number } {
  // A sphere spans the same depth from every side, so the cue does not pulse as the scene turns.
  const radius = length(boxSize(bounds)) / 2 || view.focalLength;
  const middle = toEyeSpace(view, boxCentre(bounds))[2];
  const start = Math.max(view.nearest, middle - radius / 4);
  return { start, end: Math.max(middle + radius, start + radius / 4) };
}
