import { EMPTY } from './depth-buffer.ts';
import type { Drawing } from './drawing.ts';
import type { Haze } from './lights.ts';
import type { Shading } from './shading.ts';

/** The widest square that darkness is averaged over: one row of it is one 32-bit read. */
const SQUARE = 4;
const LEAD = SQUARE >> 1;

/** Four rows of these add up with no carry from byte to byte. */
const SQUARE_FULL = 63;

/** How many pixels away a shading looks, its averaging included. */
export function shadingReach({ taps, period }: Shading): number {
  return (
    taps.reduce((reach, value, at) => (at % 3 === 2 ? reach : Math.max(reach, Math.abs(value))), 0) + period
  );
}

/** Occlusion or edge shading over a depth buffer. It owns its buffers and reuses them. */
export class Darkness {
  /** A byte a pixel, before averaging, with a border of zeros for the square to hang over. */
  private values = new Uint8Array(0);
  private words = new DataView(this.values.buffer);
  private stride = 0;
  /** For each tap, how far it is in the depth buffer. */
  private offsets = new Int32Array(0);
  private reach = 0;
  private period = 0;

  /** With no shading every pixel stays as light as it is. */
  clear({ buffer }: Drawing, shading: Shading | undefined): void {
    this.period = shading?.period ?? 0;
    if (!shading) return;
    const { taps } = shading;
    this.stride = buffer.width + SQUARE;
    const length = this.stride * (buffer.bottom - buffer.top + SQUARE);
    if (this.values.length < length) {
      this.values = new Uint8Array(length);
      this.words = new DataView(this.values.buffer);
    }
    this.values.fill(0, 0, length);
    this.offsets = new Int32Array(taps.length / 3).map(
      (_, tap) => taps[3 * tap + 1] * buffer.width + taps[3 * tap],
    );
    this.reach = shadingReach(shading) | 0;
  }

  measureRow({ view, buffer }: Drawing, shading: Shading, row: number): void {
    const { values, offsets } = this;
    const { taps } = shading;
    const { closeness } = buffer;
    const tapsPerPixel = shading.tapsPerPixel | 0;
    const turns = shading.period - 1;
    const rowSets = (row & turns) * shading.period;
    const orthographic = view.orthographic === true;
    const focalLength = +view.focalLength;
    const halfFocal = 0.5 * view.zoom * focalLength;
    const fullScale = (0.5 * (turns === 0 ? 255 : SQUARE_FULL) * shading.strength) / tapsPerPixel;
    const start = buffer.origin + row * buffer.width;
    const first = (row - buffer.top + LEAD) * this.stride + LEAD - buffer.left;
    // Between these columns no tap can leave the buffer.
    const clearLeft =
      row - this.reach < buffer.top || row + this.reach >= buffer.bottom
        ? buffer.right
        : buffer.left + this.reach;
    const clearRight = buffer.right - this.reach;
    for (let column = buffer.left | 0, right = buffer.right | 0; column < right; column++) {
      const pixel = (start + column) | 0;
      const here = closeness[pixel];
      if (here === EMPTY) continue;
      const clear = column >= clearLeft && column < clearRight;
      const halfPixels = halfFocal / (orthographic ? focalLength : here);
      let sum = 0;
      for (
        let tap = Math.imul(tapsPerPixel, rowSets + (column & turns)), end = tap + tapsPerPixel;
        tap < end;
        tap++
      ) {
        if (!clear && !buffer.holds(column + (taps[3 * tap] | 0), row + (taps[3 * tap + 1] | 0))) continue;
        const halfRise = (closeness[(pixel + offsets[tap]) | 0] - here) * halfPixels * taps[3 * tap + 2];
        // Twice the rise held within 0 and 1, with no branch.
        const above = halfRise + Math.abs(halfRise);
        sum += above + 1 - Math.abs(above - 1);
      }
      values[(first + column) | 0] = sum * fullScale + 0.5;
    }
  }

  /** Adds darkness and the depth cue to a row of lit pixels. */
  veilRow({ view, buffer }: Drawing, pixels: Int32Array, haze: Haze, row: number): void {
    const { values, words } = this;
    const { closeness } = buffer;
    const stride = this.stride | 0;
    const period = this.period | 0;
    const orthographic = view.orthographic === true;
    const focal = view.zoom * view.focalLength;
    const start = buffer.origin + row * buffer.width;
    const first = (row - buffer.top) * stride - buffer.left;
    for (let column = buffer.left | 0, right = buffer.right | 0; column < right; column++) {
      const pixel = (start + column) | 0;
      const here = closeness[pixel];
      if (here === EMPTY) continue;
      const corner = (first + column) | 0;
      let darkness = 0;
      if (period === SQUARE) {
        const upper = words.getInt32(corner, true) + words.getInt32(corner + stride, true);
        const columns =
          upper + words.getInt32(corner + 2 * stride, true) + words.getInt32(corner + 3 * stride, true);
        darkness = Math.imul((columns & 0xff00ff) + ((columns >> 8) & 0xff00ff), 0x10001) >> 18;
      } else if (period === 1) darkness = values[corner + LEAD * stride + LEAD];
      pixels[pixel] = haze.veil(pixels[pixel], darkness, haze.fadeAt(orthographic ? -here : focal / here));
    }
  }
}
