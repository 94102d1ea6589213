import type { Steps } from '../../async/steps.ts';
import { pixelsPerUnit } from '../../projection/view.ts';
import { prepareBatch } from '../depth/clusters.ts';
import { OPAQUE } from '../depth/coverage.ts';
import { type DepthBuffer, EMPTY, TILE_BITS, TILE_SIZE } from '../depth/depth-buffer.ts';
import { EyeBox, placeBounds } from '../depth/visibility.ts';
import type { Drawing } from '../drawing.ts';
import { EyeBall, placeBall, RUN_BITS, RUN_LENGTH, type Run } from '../runs.ts';
import { Sphere } from './sphere.ts';

/** A ball of a lesser radius in pixels covers few whole tiles. */
const LEAST_RADIUS = 1.5 * TILE_SIZE;
/** In tiles. */
const WORK_PER_STEP = 1 << 16;

const ball = new EyeBall();
const box = new EyeBox();
const sphere = new Sphere();

/**
 * Finds, for each tile of the picture, how far back the second pass need begin: whatever it paints earlier lies
 * under so many translucent balls that nothing of it is left.
 */
export class Saturation {
  /** By tile, the rank in the paint order of the first ball to paint. */
  readonly firstRanks: Int32Array;
  private readonly clearness: Float32Array;
  /** By tile, the closeness of its nearest opaque pixel. NaN until it is needed. */
  private readonly ceilings: Float32Array;
  private readonly tilesAcross: number;
  private readonly origin: number;

  /** Tiles are counted from the picture's corner, so that its regions agree. */
  constructor({ left, top, right, bottom }: DepthBuffer) {
    this.tilesAcross = (right >> TILE_BITS) - (left >> TILE_BITS) + 1;
    this.origin = -(top >> TILE_BITS) * this.tilesAcross - (left >> TILE_BITS);
    const tiles = this.rowStart(bottom) + (right >> TILE_BITS) + 1;
    this.firstRanks = new Int32Array(tiles);
    this.clearness = new Float32Array(tiles).fill(1);
    this.ceilings = new Float32Array(tiles).fill(Number.NaN);
  }

  /** The index of the tile at column 0 of a row of pixels. */
  rowStart(row: number): number {
    return (this.origin + Math.imul(row >> TILE_BITS, this.tilesAcross)) | 0;
  }

  *measure(drawing: Drawing, order: Uint32Array): Steps {
    if (!drawing.runs.some((run) => run.sorted && mayBeLarge(run, drawing))) return;
    for (let rank = order.length - 1, work = 0; rank >= 0; rank--) {
      work += 1 + this.add(drawing, order[rank], rank);
      if (work < WORK_PER_STEP) continue;
      work = 0;
      yield;
    }
  }

  /** Returns how many tiles it looked at. */
  private add(drawing: Drawing, number: number, rank: number): number {
    const { view, sizes, buffer, runs } = drawing;
    const run = runs[number >> RUN_BITS];
    placeBall(run, run.start + (number & (RUN_LENGTH - 1)), view, sizes, ball);
    if (ball.radius * pixelsPerUnit(view, Math.max(ball.z, view.nearest)) < LEAST_RADIUS) return 0;
    sphere.cover(ball, drawing);
    sphere.trace(ball, view);
    const { left, top, right, bottom, area } = sphere.patch;
    const { firstRanks, clearness } = this;
    const clear = 1 - run.layer.opacity;
    for (let row = top & -TILE_SIZE; row < bottom; row += TILE_SIZE) {
      const start = this.rowStart(row);
      for (let column = left & -TILE_SIZE; column < right; column += TILE_SIZE) {
        const tile = start + (column >> TILE_BITS);
        if (clearness[tile] < OPAQUE || !this.isCovered(buffer, tile, column, row)) continue;
        clearness[tile] *= clear;
        if (clearness[tile] < OPAQUE) firstRanks[tile] = rank;
      }
    }
    return area >> (2 * TILE_BITS);
  }

  /** A ball is convex, so within a tile it is farthest at a corner. */
  private isCovered(buffer: DepthBuffer, tile: number, left: number, top: number): boolean {
    const [right, bottom] = [left + TILE_SIZE - 1, top + TILE_SIZE - 1];
    const first = sphere.closenessAt(left, top);
    if (first === EMPTY) return false;
    const farthest = Math.min(
      first,
      sphere.closenessAt(right, top),
      sphere.closenessAt(left, bottom),
      sphere.closenessAt(right, bottom),
    );
    if (Number.isNaN(this.ceilings[tile])) this.ceilings[tile] = nearestInTile(buffer, left, top);
    return Math.fround(farthest) > this.ceilings[tile];
  }
}

function nearestInTile(buffer: DepthBuffer, left: number, top: number): number {
  let nearest = EMPTY;
  for (let row = top; row < top + TILE_SIZE; row++) {
    for (let column = left; column < left + TILE_SIZE; column++) {
      if (!buffer.holds(column, row)) continue;
      nearest = Math.max(nearest, buffer.closeness[buffer.origin + row * buffer.width + column]);
    }
  }
  return nearest;
}

/** Spares a cloud of small balls a pass over them all. */
function mayBeLarge(run: Run, { view, sizes }: Drawing): boolean {
  const { blocks } = prepareBatch(run.batch);
  for (let place = 0; place < run.count; place += 1 << blocks.sizeBits) {
    placeBounds(run, blocks, place, view, sizes, box);
    if (box.radius * pixelsPerUnit(view, Math.max(box.z - box.halfZ, view.nearest)) >= LEAST_RADIUS)
      return true;
  }
  return false;
}
