import { type DepthBuffer, Patch } from '../depth/depth-buffer.ts';
import { DISC_LENGTH, discFloats, discs, SUBPIXEL_BITS, SUBPIXELS, strip } from './strip.ts';

/** In subpixels. A disc of up to this radius fits a square of three pixels. */
const SMALL_RADIUS = (3 * SUBPIXELS) >> 1;
/** In subpixels. Asking whether a smaller disc is hidden costs as much as drawing it. */
const RADIUS_WORTH_CULLING = 2 * SUBPIXELS;

const patch = new Patch();

/**
 * `DepthBuffer.offer` with no branch, since whether a small disc wins a pixel cannot be predicted. It works on
 * the bits of the floats, which are in order if they are positive, and in order once flipped if negative.
 * `outside` is negative for a pixel that the disc covers.
 */
function offer(
  bits: Int32Array,
  ids: Int32Array,
  pixel: number,
  outside: number,
  offered: number,
  id: number,
): void {
  const flip = offered >> 31;
  const held = bits[pixel];
  const heldId = ids[pixel];
  const wins = (outside & ((held ^ flip) - (offered ^ flip) + ((id - heldId) >> 31))) >> 31;
  bits[pixel] = held ^ ((held ^ offered) & wins);
  ids[pixel] = heldId ^ ((heldId ^ id) & wins);
}

function squared(value: number): number {
  return Math.imul(value, value);
}

/** The first pixel whose middle lies beyond a place in subpixels. */
function pixelAfter(place: number): number {
  return (place + SUBPIXELS) >> SUBPIXEL_BITS;
}

/** Draws the strip's discs. Most fit a square of two or three pixels that is clear of the edges, and need no loop. */
export function drawDiscs(buffer: DepthBuffer, cull: boolean): void {
  const { closenessBits: bits, ids } = buffer;
  const origin = buffer.origin | 0;
  const width = buffer.width | 0;
  const leastLeft = buffer.left | 0;
  const leastTop = buffer.top | 0;
  const mostLeft = (buffer.right - 3) | 0;
  const mostTop = (buffer.bottom - 3) | 0;
  for (let at = 0, end = strip.discsEnd | 0; at < end; at = (at + DISC_LENGTH) | 0) {
    const x = discs[at];
    const y = discs[(at + 1) | 0];
    const radius = discs[(at + 2) | 0];
    const offered = discs[(at + 3) | 0];
    const id = discs[(at + 4) | 0];
    const left = pixelAfter((x - radius) | 0);
    const top = pixelAfter((y - radius) | 0);
    if (
      ((SMALL_RADIUS - radius) |
        (left - leastLeft) |
        (top - leastTop) |
        (mostLeft - left) |
        (mostTop - top)) <
      0
    ) {
      drawAnyDisc(at, buffer, cull);
      continue;
    }
    const squaredRadius = squared(radius);
    const across = ((left << SUBPIXEL_BITS) - x) | 0;
    const down = ((top << SUBPIXEL_BITS) - y) | 0;
    const leftSquared = squared(across);
    const centreSquared = squared((across + SUBPIXELS) | 0);
    const topRoom = (squaredRadius - squared(down)) | 0;
    const middleRoom = (squaredRadius - squared((down + SUBPIXELS) | 0)) | 0;
    const topRow = (origin + Math.imul(top, width) + left) | 0;
    const middleRow = (topRow + width) | 0;
    offer(bits, ids, topRow, leftSquared - topRoom, offered, id);
    offer(bits, ids, (topRow + 1) | 0, centreSquared - topRoom, offered, id);
    offer(bits, ids, middleRow, leftSquared - middleRoom, offered, id);
    offer(bits, ids, (middleRow + 1) | 0, centreSquared - middleRoom, offered, id);
    if (radius <= SUBPIXELS) continue;
    const rightSquared = squared((across + 2 * SUBPIXELS) | 0);
    const bottomRoom = (squaredRadius - squared((down + 2 * SUBPIXELS) | 0)) | 0;
    const bottomRow = (middleRow + width) | 0;
    if (rightSquared < squaredRadius) {
      offer(bits, ids, (topRow + 2) | 0, rightSquared - topRoom, offered, id);
      offer(bits, ids, (middleRow + 2) | 0, rightSquared - middleRoom, offered, id);
      offer(bits, ids, (bottomRow + 2) | 0, rightSquared - bottomRoom, offered, id);
    }
    if (bottomRoom > 0) {
      offer(bits, ids, bottomRow, leftSquared - bottomRoom, offered, id);
      offer(bits, ids, (bottomRow + 1) | 0, centreSquared - bottomRoom, offered, id);
    }
  }
}

function drawAnyDisc(at: number, buffer: DepthBuffer, cull: boolean): void {
  const { closenessBits: bits, ids } = buffer;
  const x = discs[at];
  const y = discs[at + 1];
  const radius = discs[at + 2];
  const offered = discs[at + 3];
  const id = discs[at + 4];
  patch.left = Math.max(buffer.left, pixelAfter(x - radius));
  patch.right = Math.min(buffer.right, pixelAfter(x + radius));
  patch.top = Math.max(buffer.top, pixelAfter(y - radius));
  patch.bottom = Math.min(buffer.bottom, pixelAfter(y + radius));
  patch.closeness = discFloats[at + 3];
  if (cull && radius > RADIUS_WORTH_CULLING && !buffer.mayShow(patch)) return;
  const columns = (patch.right - patch.left) | 0;
  const firstAcross = ((patch.left << SUBPIXEL_BITS) - x) | 0;
  for (let row = patch.top | 0, bottom = patch.bottom | 0; row < bottom; row = (row + 1) | 0) {
    const room = (squared(radius) - squared((row << SUBPIXEL_BITS) - y)) | 0;
    let pixel = (buffer.origin + Math.imul(row, buffer.width) + patch.left) | 0;
    for (let across = firstAcross, end = (pixel + columns) | 0; pixel < end; pixel = (pixel + 1) | 0) {
      offer(bits, ids, pixel, squared(across) - room, offered, id);
      across = (across + SUBPIXELS) | 0;
    }
  }
}
