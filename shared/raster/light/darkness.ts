import { EMPTY } from '../depth/depth-buffer.ts';
import type { Drawing } from '../drawing.ts';
import type { Haze } from './lights.ts';
import type { Shading } from './shading.ts';

/** The widest square that darkness is averaged over: one row of it is one 32-bit read. */
const SQUARE = 4;
const LEAD = SQUARE >> 1;

/** Each column of a square measures two of these, which add up with no carry from byte to byte. */
const SQUARE_FULL = 127;

/** How many pixels away a shading looks, its averaging included. */
export function shadingReach({ taps, period }: Shading): number {
  return (
    taps.reduce((reach, value, at) => (at % 3 === 2 ? reach : Math.max(reach, Math.abs(value))), 0) + period
  );
}

/** Twice a rise held within 0 and 1, from half of it, with no branch. */
function twiceHeld(halfRise: number): number {
  const above = halfRise + Math.abs(halfRise);
  return above + 1 - Math.abs(above - 1);
}

/** Occlusion or edge shading over a depth buffer. It owns its buffers and reuses them. */
export class Darkness {
  /** A byte a pixel, before averaging, with a border of zeros for the square to hang over. */
  private values = new Uint8Array(0);
  private words = new DataView(this.values.buffer);
  private quads = new Int32Array(0);
  private stride = 0;
  /** For each tap of a pixel, how far it is in the depth buffer. One that is off it looks at the pixel itself. */
  private readonly offsets = new Int32Array(4);
  private period = 0;

  /** With no shading every pixel stays as light as it is. */
  clear({ buffer }: Drawing, shading: Shading | undefined): void {
    this.period = shading?.period ?? 0;
    if (!shading) return;
    this.stride = (buffer.width + 2 * SQUARE) & -SQUARE;
    const length = this.stride * (buffer.bottom - buffer.top + SQUARE);
    if (this.values.length < length) {
      this.values = new Uint8Array(length);
      this.words = new DataView(this.values.buffer);
      this.quads = new Int32Array(this.values.buffer);
    }
    this.values.fill(0, 0, length);
  }

  /** Goes along the row once for each set of taps, in stretches within which no tap enters or leaves the buffer. */
  measureRow(drawing: Drawing, shading: Shading, row: number): void {
    const { buffer } = drawing;
    const { taps, period, tapsPerPixel } = shading;
    const first = buffer.spans[2 * row];
    const end = buffer.spans[2 * row + 1];
    for (let turn = first; turn < first + period; turn++) {
      const set = 3 * tapsPerPixel * ((row % period) * period + (turn % period));
      if (taps[set + 2] === 0) continue;
      for (let column = turn; column < end; ) {
        let until = end;
        for (let tap = 0; tap < tapsPerPixel; tap++) {
          const across = taps[set + 3 * tap] | 0;
          const down = taps[set + 3 * tap + 1] | 0;
          this.offsets[tap] = buffer.holds(column + across, row + down) ? down * buffer.width + across : 0;
          const edge = (column + across < buffer.left ? buffer.left : buffer.right) - across;
          if (edge > column) until = Math.min(until, edge);
        }
        column = this.measureStretch(drawing, shading, set, row, column, until);
      }
    }
  }

  /** Returns the next column that uses the same set. */
  private measureStretch(
    { view, buffer }: Drawing,
    shading: Shading,
    set: number,
    row: number,
    from: number,
    to: number,
  ): number {
    const { values, offsets } = this;
    const { closeness } = buffer;
    const { taps } = shading;
    const period = shading.period | 0;
    const orthographic = view.orthographic === true;
    const focalLength = +view.focalLength;
    const halfFocal = 0.5 * view.zoom * focalLength;
    const fullScale = (0.5 * (period === 1 ? 255 : SQUARE_FULL) * shading.strength) / shading.tapsPerPixel;
    const start = (buffer.origin + row * buffer.width) | 0;
    const first = ((row - buffer.top + LEAD) * this.stride + LEAD - buffer.left) | 0;
    const offsetA = offsets[0];
    const offsetB = offsets[1];
    const offsetC = offsets[2];
    const offsetD = offsets[3];
    const weightA = taps[set + 2];
    const weightB = taps[set + 5];
    const weightC = taps[set + 8];
    const weightD = taps[set + 11];
    let column = from | 0;
    for (const end = to | 0; column < end; column = (column + period) | 0) {
      const pixel = (start + column) | 0;
      const here = closeness[pixel];
      if (here === EMPTY) continue;
      const halfPixels = halfFocal / (orthographic ? focalLength : here);
      const sum =
        twiceHeld((closeness[(pixel + offsetA) | 0] - here) * halfPixels * weightA) +
        twiceHeld((closeness[(pixel + offsetB) | 0] - here) * halfPixels * weightB) +
        twiceHeld((closeness[(pixel + offsetC) | 0] - here) * halfPixels * weightC) +
        twiceHeld((closeness[(pixel + offsetD) | 0] - here) * halfPixels * weightD);
      values[(first + column) | 0] = sum * fullScale + 0.5;
    }
    return column;
  }

  /** Adds the square's other rows to a part of its first, four pixels at a time. No later row needs that one. */
  private addRows(from: number, to: number): void {
    const { quads } = this;
    const stride = this.stride >> 2;
    for (let quad = from >> 2, end = (to + 2) >> 2; quad < end; quad++) {
      const lower = (quads[(quad + 2 * stride) | 0] + quads[(quad + 3 * stride) | 0]) | 0;
      quads[quad] = (quads[quad] + quads[(quad + stride) | 0] + lower) | 0;
    }
  }

  /** Adds darkness and the depth cue to a row of lit pixels. Rows go from the top down, each once. */
  veilRow({ view, buffer }: Drawing, pixels: Int32Array, haze: Haze, row: number): void {
    const { values, words } = this;
    const { closeness } = buffer;
    const stride = this.stride | 0;
    const period = this.period | 0;
    const orthographic = view.orthographic === true;
    const focal = view.zoom * view.focalLength;
    const start = (buffer.origin + row * buffer.width) | 0;
    const first = ((row - buffer.top) * stride - buffer.left) | 0;
    if (period === SQUARE)
      this.addRows(first + buffer.spans[2 * row], first + buffer.spans[2 * row + 1] + SQUARE);
    const toCorner = (first - start + (period === SQUARE ? 0 : LEAD * stride + LEAD)) | 0;
    const end = (start + buffer.spans[2 * row + 1]) | 0;
    for (let pixel = (start + buffer.spans[2 * row]) | 0; pixel < end; pixel = (pixel + 1) | 0) {
      const here = closeness[pixel];
      if (here === EMPTY) continue;
      const corner = (pixel + toCorner) | 0;
      let darkness = 0;
      if (period === SQUARE) {
        const columns = words.getInt32(corner, true);
        darkness = Math.imul((columns & 0xff00ff) + ((columns >> 8) & 0xff00ff), 0x10001) >> 18;
      } else if (period === 1) darkness = values[corner];
      pixels[pixel] = haze.veil(pixels[pixel], darkness, haze.fadeAt(orthographic ? -here : focal / here));
    }
  }
}
