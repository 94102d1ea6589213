import type { DepthBuffer, Patch } from './depth-buffer.ts';

/** Behind so little clearness, nothing changes a pixel. */
export const OPAQUE = 1 / 512;

/** Something on the picture, ready to be asked about each pixel of its patch. */
export interface Surface {
  readonly patch: Patch;
  /** `EMPTY` where it is not. */
  closenessAt(column: number, row: number): number;
}

/** How much shows through each pixel of a picture that is filled with translucent things from near to far. */
export class Coverage {
  private readonly buffer: DepthBuffer;
  private readonly clearness: Float32Array;

  /** The buffer holds what is opaque. */
  constructor(buffer: DepthBuffer) {
    this.buffer = buffer;
    this.clearness = new Float32Array(buffer.width * (buffer.bottom - buffer.top)).fill(1);
  }

  /** Returns whether it shows. */
  add(surface: Surface, opacity: number): boolean {
    const { buffer, clearness } = this;
    const { left, top, right, bottom } = surface.patch;
    let shows = false;
    for (let row = top; row < bottom; row++) {
      const start = buffer.origin + row * buffer.width;
      for (let column = left; column < right; column++) {
        const pixel = start + column;
        if (clearness[pixel] < OPAQUE || !(surface.closenessAt(column, row) > buffer.closeness[pixel]))
          continue;
        clearness[pixel] *= 1 - opacity;
        shows = true;
      }
    }
    return shows;
  }
}
