import type { View } from '../projection/view.ts';
import type { DrawScene } from './drawable.ts';
import { CUT_FACE_LIGHT, depthCueSpan, lightAt } from './lighting.ts';

/* Pixels are RGBA in one integer, red lowest, with premultiplied alpha. Shares run from 0 to 256. */

const NORMAL_STEPS = 127;
const TABLE_SIDE = 256;

/** A light is the share of its colour that a surface shows, and in the upper half the white added to it. */
function packLight(x: number, y: number, brightness: number): number {
  const { diffuse, specular } = lightAt(x, y);
  return Math.floor(256 * brightness * diffuse * (1 - specular)) | (Math.floor(255 * specular) << 16);
}

export const FACING_LIGHT = packLight(0, 0, 1);
export const CUT_LIGHT = packLight(0, 0, CUT_FACE_LIGHT);

/** The light for every normal, so that a pixel needs no root or power. */
export function createLightTable(): Int32Array {
  const normal = (step: number): number => (step - TABLE_SIDE / 2) / NORMAL_STEPS;
  return new Int32Array(TABLE_SIDE * TABLE_SIDE).map((_, at) =>
    packLight(normal(at % TABLE_SIDE), normal(Math.floor(at / TABLE_SIDE)), 1),
  );
}

/** Where a normal's light is in the table. */
export function lightIndex(x: number, y: number): number {
  const column = (x * NORMAL_STEPS + (TABLE_SIDE + 1) / 2) & (TABLE_SIDE - 1);
  const row = (y * NORMAL_STEPS + (TABLE_SIDE + 1) / 2) & (TABLE_SIDE - 1);
  return row * TABLE_SIDE + column;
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
  readonly background: number;
  private readonly start: number;
  private readonly perUnit: number;
  private readonly deepest: number;
  /** For each share of fading, the pixel that a black surface gives. */
  private readonly veils: Int32Array;

  constructor({ look, bounds }: DrawScene, view: View) {
    const { start, end } = depthCueSpan(view, bounds);
    const black = 255 << 24;
    const colour = look.background;
    this.background = colour ? black | colour[0] | (colour[1] << 8) | (colour[2] << 16) : 0;
    this.start = start;
    this.deepest = Math.round(256 * look.depthCue);
    this.perUnit = this.deepest / (end - start);
    this.veils = new Int32Array(257).map((_, fade) => mixPixels(black, this.background, fade));
  }

  fadeAt(z: number): number {
    const fade = (z - this.start) * this.perUnit;
    return fade > 0 ? (fade < this.deepest ? fade | 0 : this.deepest) : 0;
  }

  /** Every product is rounded down, so no channel can spill into the next. */
  pixel(colour: number, light: number, darkness: number, fade: number): number {
    const kept = Math.imul(256 - darkness, 256 - fade) >> 8;
    const share = Math.imul(light & 0xffff, kept) >> 8;
    const white = Math.imul(light >> 16, kept) >> 8;
    const redBlue = (Math.imul(colour & 0xff00ff, share) >>> 8) & 0xff00ff;
    const green = (Math.imul(colour & 0xff00, share) >>> 8) & 0xff00;
    return ((redBlue | green) + Math.imul(white, 0x10101) + this.veils[fade]) | 0;
  }
}
