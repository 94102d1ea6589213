import { type DepthBuffer, firstAbove, Patch } from './depth-buffer.ts';
import type { DiscList } from './strip.ts';

/** In pixels. Asking whether a smaller disc is hidden costs as much as drawing it. */
const RADIUS_WORTH_CULLING = 2;

const patch = new Patch();

/**
 * `DepthBuffer.offer` with no branch, since whether a small disc wins a pixel cannot be predicted. It works on
 * the bits of the floats, which are in order if they are positive, and in order once flipped if negative.
 */
function offer(
  bits: Int32Array,
  ids: Int32Array,
  pixel: number,
  inside: boolean,
  offered: number,
  id: number,
  flip: number,
): void {
  const held = bits[pixel];
  const heldId = ids[pixel];
  const wins = -inside & (((held ^ flip) - (offered ^ flip) + ((id - heldId) >> 31)) >> 31);
  bits[pixel] = held ^ ((held ^ offered) & wins);
  ids[pixel] = heldId ^ ((heldId ^ id) & wins);
}

/** Most discs fit a square of two or three pixels that is clear of the edges, and are drawn with no loop. */
export function drawDiscs(discs: DiscList, buffer: DepthBuffer, cull: boolean): void {
  const { circles, closenessBits, ids: discIds } = discs;
  const { closenessBits: bits, ids } = buffer;
  const origin = buffer.origin | 0;
  const width = buffer.width | 0;
  const clearLeft = buffer.left + 1.5;
  const clearTop = buffer.top + 1.5;
  const clearRight = buffer.right - 2.5;
  const clearBottom = buffer.bottom - 2.5;
  for (let disc = 0, count = discs.count | 0; disc < count; disc++) {
    const x = circles[disc << 2];
    const y = circles[(disc << 2) | 1];
    const radius = circles[(disc << 2) | 2];
    const offered = closenessBits[disc];
    const id = discIds[disc];
    if (!(radius < 1.5 && x > clearLeft && y > clearTop && x < clearRight && y < clearBottom)) {
      drawAnyDisc(discs, disc, buffer, cull);
      continue;
    }
    const flip = offered >> 31;
    const left = (x - radius + 1) | 0;
    const top = (y - radius + 1) | 0;
    const squaredRadius = radius * radius;
    const leftSquared = (left - x) ** 2;
    const centreSquared = (left - x + 1) ** 2;
    const topRoom = squaredRadius - (top - y) ** 2;
    const middleRoom = squaredRadius - (top - y + 1) ** 2;
    const topRow = (origin + Math.imul(top, width) + left) | 0;
    const middleRow = (topRow + width) | 0;
    offer(bits, ids, topRow, leftSquared < topRoom, offered, id, flip);
    offer(bits, ids, (topRow + 1) | 0, centreSquared < topRoom, offered, id, flip);
    offer(bits, ids, middleRow, leftSquared < middleRoom, offered, id, flip);
    offer(bits, ids, (middleRow + 1) | 0, centreSquared < middleRoom, offered, id, flip);
    if (radius <= 1) continue;
    const rightSquared = (left - x + 2) ** 2;
    const bottomRoom = squaredRadius - (top - y + 2) ** 2;
    const bottomRow = (middleRow + width) | 0;
    if (rightSquared < squaredRadius) {
      offer(bits, ids, (topRow + 2) | 0, rightSquared < topRoom, offered, id, flip);
      offer(bits, ids, (middleRow + 2) | 0, rightSquared < middleRoom, offered, id, flip);
      offer(bits, ids, (bottomRow + 2) | 0, rightSquared < bottomRoom, offered, id, flip);
    }
    if (bottomRoom > 0) {
      offer(bits, ids, bottomRow, leftSquared < bottomRoom, offered, id, flip);
      offer(bits, ids, (bottomRow + 1) | 0, centreSquared < bottomRoom, offered, id, flip);
    }
  }
}

function drawAnyDisc(discs: DiscList, disc: number, buffer: DepthBuffer, cull: boolean): void {
  const { closenessBits: bits, ids } = buffer;
  const x = discs.circles[4 * disc];
  const y = discs.circles[4 * disc + 1];
  const radius = discs.circles[4 * disc + 2];
  patch.left = firstAbove(x - radius, buffer.left, buffer.right);
  patch.right = firstAbove(x + radius, buffer.left, buffer.right);
  patch.top = firstAbove(y - radius, buffer.top, buffer.bottom);
  patch.bottom = firstAbove(y + radius, buffer.top, buffer.bottom);
  patch.closeness = discs.closeness[disc];
  if (cull && radius > RADIUS_WORTH_CULLING && !buffer.mayShow(patch)) return;
  const offered = discs.closenessBits[disc];
  const flip = offered >> 31;
  const id = discs.ids[disc];
  const { left, right, bottom } = patch;
  for (let row = patch.top | 0; row < bottom; row++) {
    const room = radius * radius - (row - y) * (row - y);
    const start = (buffer.origin + Math.imul(row, buffer.width)) | 0;
    for (let column = left | 0; column < right; column++) {
      offer(bits, ids, (start + column) | 0, (column - x) * (column - x) < room, offered, id, flip);
    }
  }
}
