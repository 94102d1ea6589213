import type { View } from '../../projection/view.ts';
import type { DrawScene } from '../drawable.ts';
import { CUT_FACE_LIGHT, depthCueSpan, lightAt } from './lighting.ts';

/* Pixels are RGBA in one integer, red lowest, with premultiplied alpha. Shares run from 0 to 256. */

const BLACK = -0x1000000;

const TABLE_BITS = 8;
const TABLE_SIDE = 1 << TABLE_BITS;
export const LIGHT_STEPS = 127;
export const LIGHT_MIDDLE = 128.5;

/** A light is the share of its colour that a surface shows, and in the upper half the white added to it. */
export function packLight(x: number, y: number, brightness: number): number {
  const { diffuse, specular } = lightAt(x, y);
  return Math.floor(256 * brightness * diffuse * (1 - specular)) | (Math.floor(255 * specular) << 16);
}

export const FACING_LIGHT = packLight(0, 0, 1);
export const CUT_LIGHT = packLight(0, 0, CUT_FACE_LIGHT);

/** The light for every normal, so that a pixel needs no root or power. */
export function createLightTable(): Int32Array {
  const normal = (step: number): number => (step + 0.5 - LIGHT_MIDDLE) / LIGHT_STEPS;
  return new Int32Array(TABLE_SIDE * TABLE_SIDE).map((_, at) =>
    packLight(normal(at % TABLE_SIDE), normal(Math.floor(at / TABLE_SIDE)), 1),
  );
}

/** The table has a row for each y of a normal and a column for each x, at `LIGHT_MIDDLE + value · LIGHT_STEPS`. */
export function lightIndex(column: number, row: number): number {
  return ((row & (TABLE_SIDE - 1)) << TABLE_BITS) | (column & (TABLE_SIDE - 1));
}

/** Every product is rounded down, here and in `veil`, so that no channel can spill into the next. */
export function litPixel(colour: number, light: number): number {
  return (dim(colour, light & 0xffff) + Math.imul(light >> 16, 0x10101)) | BLACK;
}

function dim(colour: number, share: number): number {
  return (
    ((Math.imul(colour & 0xff00ff, share) & ~0xff00ff) | (Math.imul(colour & 0xff00, share) & 0xff0000)) >>> 8
  );
}

/** Works on two channels at a time. */
export function mixPixels(from: number, to: number, share: number): number {
  const redBlue = Math.imul(from & 0xff00ff, 256 - share) + Math.imul(to & 0xff00ff, share) + 0x800080;
  const greenAlpha =
    Math.imul((from >>> 8) & 0xff00ff, 256 - share) + Math.imul((to >>> 8) & 0xff00ff, share) + 0x800080;
  return ((redBlue >>> 8) & 0xff00ff) | (greenAlpha & ~0xff00ff);
}

/** The background, and how surfaces fade into it. */
export class Haze {
  background = 0;
  private start = 0.5;
  private perUnit = 0.5;
  private deepest = 0;
  /** For each share of fading, the pixel that a black surface gives. */
  private readonly veils = new Int32Array(257);

  prepare({ look, bounds }: DrawScene, view: View): void {
    const { start, end } = depthCueSpan(view, bounds);
    const colour = look.background;
    this.background = colour ? BLACK | colour[0] | (colour[1] << 8) | (colour[2] << 16) : 0;
    this.start = start;
    this.deepest = Math.round(256 * look.depthCue) | 0;
    this.perUnit = this.deepest / (end - start);
    for (let fade = 0; fade <= 256; fade++) this.veils[fade] = mixPixels(BLACK, this.background, fade);
  }

  fadeAt(z: number): number {
    const fade = (z - this.start) * this.perUnit;
    const share = fade < this.deepest ? fade | 0 : this.deepest | 0;
    // No branch, since in a cloud the next pixel may be at any depth.
    return share & ~(share >> 31);
  }

  veil(pixel: number, darkness: number, fade: number): number {
    return (dim(pixel, Math.imul(256 - darkness, 256 - fade) >> 8) + this.veils[fade]) | 0;
  }
}

/** Where colours go, and what they are made with. */
export interface Canvas {
  /** Indexed like the depth buffer. */
  pixels: Int32Array;
  lights: Int32Array;
  haze: Haze;
}
