import { pixelsPerUnit, type View } from '../../projection/view.ts';

/** Whole pixels of a picture, from its top left. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The closeness of a pixel where nothing is drawn. It is finite, so that arithmetic on it gives no NaN. */
export const EMPTY = -3.4028234663852886e38;

/**
 * Depth is kept as closeness, which falls as z grows and changes evenly across the picture on any plane:
 * pixels per unit in perspective, and −z in an orthographic view.
 */
export function closenessAt(view: View, z: number): number {
  return view.orthographic ? -z : pixelsPerUnit(view, z);
}

/** The z of eye space that has this closeness. */
export function zAt(view: View, closeness: number): number {
  return view.orthographic ? -closeness : (view.zoom * view.focalLength) / closeness;
}

/** An id is a ball's or stick's number, doubled, plus this if it is drawn without relief. */
export const FLAT = 1;
export const NO_ID = -1;

/** The first whole number above `value`, held within `least` and `most`, which are not negative. */
export function firstAbove(value: number, least: number, most: number): number {
  return value >= least ? (value < most ? ((value | 0) + 1) | 0 : most | 0) : least | 0;
}

/** The pixels of a depth buffer that something may cover, and a closeness that no part of it exceeds. */
export class Patch {
  left = 0;
  top = 0;
  /** The first column and row beyond it. */
  right = 0;
  bottom = 0;
  closeness = 0.5;

  get area(): number {
    return (this.right - this.left) * (this.bottom - this.top);
  }
}

export const TILE_BITS = 3;
export const TILE_SIZE = 1 << TILE_BITS;

/** What is nearest at each pixel of a region. Pixel x, y has the index `origin + y · width + x`. */
export class DepthBuffer {
  left = 0;
  top = 0;
  /** The first column and row beyond the region. */
  right = 0;
  bottom = 0;
  width = 0;
  origin = 0;
  closeness = new Float32Array(0);
  closenessBits = new Int32Array(0);
  /** Of two at one depth, the lower id wins. */
  ids = new Int32Array(0);
  /** For each row of the picture, a first column and one beyond the last, outside which it is empty. */
  spans = new Int32Array(0);
  private tilesAcross = 0;
  /** For each tile, a closeness that no pixel of it is below. */
  private floors = new Float32Array(0);
  /** For each tile, the pixel that last proved it open. It usually does so again, which saves a search. */
  private witnesses = new Int32Array(0);

  clear({ left, top, width, height }: Region): void {
    this.left = left | 0;
    this.top = top | 0;
    this.right = (left + width) | 0;
    this.bottom = (top + height) | 0;
    this.width = width | 0;
    this.origin = (-top * width - left) | 0;
    this.tilesAcross = (width + TILE_SIZE - 1) >> TILE_BITS;
    const tiles = this.tilesAcross * Math.ceil(height / TILE_SIZE);
    if (this.ids.length < width * height) {
      this.closeness = new Float32Array(width * height);
      this.closenessBits = new Int32Array(this.closeness.buffer);
      this.ids = new Int32Array(width * height);
    }
    if (this.floors.length < tiles) {
      this.floors = new Float32Array(tiles);
      this.witnesses = new Int32Array(tiles);
    }
    this.closeness.fill(EMPTY, 0, width * height);
    this.ids.fill(NO_ID, 0, width * height);
    this.floors.fill(EMPTY, 0, tiles);
    for (let row = 0, tile = 0; row < height; row += TILE_SIZE) {
      for (let column = 0; column < width; column += TILE_SIZE) this.witnesses[tile++] = row * width + column;
    }
  }

  holds(column: number, row: number): boolean {
    return column >= this.left && column < this.right && row >= this.top && row < this.bottom;
  }

  idAt(column: number, row: number): number {
    return this.holds(column, row) ? this.ids[this.origin + row * this.width + column] : NO_ID;
  }

  /** The first pixel from `first` on at which something is drawn, or else `end`. */
  skipEmpty(first: number, end: number): number {
    const { ids } = this;
    let pixel = first | 0;
    const lastFour = (end - 4) | 0;
    while (
      pixel <= lastFour &&
      (ids[pixel] & ids[(pixel + 1) | 0] & ids[(pixel + 2) | 0] & ids[(pixel + 3) | 0]) === NO_ID
    ) {
      pixel = (pixel + 4) | 0;
    }
    while (pixel < end && ids[pixel] === NO_ID) pixel++;
    return pixel;
  }

  /** Finds the span of each row, once all is drawn. */
  measureSpans(): void {
    const { ids, width } = this;
    if (this.spans.length < 2 * this.bottom) this.spans = new Int32Array(2 * this.bottom);
    for (let row = this.top; row < this.bottom; row++) {
      const start = this.origin + row * width;
      let end = (start + this.right) | 0;
      const first = this.skipEmpty(start + this.left, end);
      while (end - first > 4 && (ids[end - 1] & ids[end - 2] & ids[end - 3] & ids[end - 4]) === NO_ID)
        end -= 4;
      this.spans[2 * row] = first - start;
      this.spans[2 * row + 1] = end - start;
    }
  }

  /** Keeps the nearer of what a pixel holds and what is offered. */
  offer(pixel: number, closeness: number, id: number): void {
    const offered = Math.fround(closeness);
    const held = this.closeness[pixel];
    if (offered > held || (offered === held && id < this.ids[pixel])) {
      this.closeness[pixel] = offered;
      this.ids[pixel] = id;
    }
  }

  /** False only if nothing in the patch could win a pixel. */
  mayShow(patch: Patch): boolean {
    if (patch.left >= patch.right || patch.top >= patch.bottom) return false;
    const limit = Math.fround(patch.closeness);
    const firstColumn = (patch.left - this.left) >> TILE_BITS;
    const lastColumn = (patch.right - 1 - this.left) >> TILE_BITS;
    const lastRow = (patch.bottom - 1 - this.top) >> TILE_BITS;
    for (let row = (patch.top - this.top) >> TILE_BITS; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++)
        if (this.isOpen(column, row, limit)) return true;
    }
    return false;
  }

  /** Shrinks a patch to the tiles in which it could win a pixel. False if there are none. */
  narrow(patch: Patch): boolean {
    if (patch.left >= patch.right || patch.top >= patch.bottom) return false;
    const limit = Math.fround(patch.closeness);
    const firstColumn = (patch.left - this.left) >> TILE_BITS;
    const lastColumn = (patch.right - 1 - this.left) >> TILE_BITS;
    const lastRow = (patch.bottom - 1 - this.top) >> TILE_BITS;
    let left = lastColumn + 1;
    let right = 0;
    let top = lastRow + 1;
    let bottom = 0;
    for (let row = (patch.top - this.top) >> TILE_BITS; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        if (!this.isOpen(column, row, limit)) continue;
        left = Math.min(left, column);
        right = Math.max(right, column + 1);
        top = Math.min(top, row);
        bottom = row + 1;
      }
    }
    patch.left = Math.max(patch.left, this.left + (left << TILE_BITS));
    patch.right = Math.min(patch.right, this.left + (right << TILE_BITS));
    patch.top = Math.max(patch.top, this.top + (top << TILE_BITS));
    patch.bottom = Math.min(patch.bottom, this.top + (bottom << TILE_BITS));
    return bottom > 0;
  }

  /** Whether some pixel of a tile is no closer than `limit`. */
  private isOpen(column: number, row: number, limit: number): boolean {
    const tile = (Math.imul(row, this.tilesAcross) + column) | 0;
    if (this.floors[tile] > limit) return false;
    if (this.closeness[this.witnesses[tile]] <= limit) return true;
    this.survey(column, row);
    return this.floors[tile] <= limit;
  }

  /** Finds a tile's farthest pixel. */
  private survey(column: number, row: number): void {
    const { closeness } = this;
    const width = this.width | 0;
    const columns = Math.min(TILE_SIZE, width - column * TILE_SIZE);
    const rows = Math.min(TILE_SIZE, this.bottom - this.top - row * TILE_SIZE);
    let witness = (row * width + column) * TILE_SIZE;
    let floor = closeness[witness];
    for (let start = witness, done = 0; done < rows && floor !== EMPTY; done++, start += width) {
      for (let pixel = start; pixel < start + columns; pixel++) {
        if (closeness[pixel] < floor) {
          floor = closeness[pixel];
          witness = pixel;
        }
      }
    }
    this.floors[row * this.tilesAcross + column] = floor;
    this.witnesses[row * this.tilesAcross + column] = witness;
  }
}
