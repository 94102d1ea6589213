import { type DepthBuffer, firstAbove } from './depth-buffer.ts';
import type { BallList } from './strip.ts';

/** `DepthBuffer.offer` with no branch that is hard to predict. `inside` is 1, or 0 to offer nothing. */
function offer(
  closeness: Float32Array,
  ids: Int32Array,
  pixel: number,
  inside: number,
  offered: number,
  id: number,
): void {
  const held = closeness[pixel];
  let target = pixel & -(inside & +(offered > held));
  if (offered === held && id < ids[pixel]) target = pixel & -inside;
  closeness[target] = offered;
  ids[target] = id;
}

/** Most discs fit a square of two or three pixels that is clear of the edges, and need no loop over columns. */
export function drawDiscs(discs: BallList, buffer: DepthBuffer): void {
  const { values } = discs;
  const { closeness, ids } = buffer;
  const origin = buffer.origin | 0;
  const width = buffer.width | 0;
  for (let disc = 0; disc < discs.count; disc++) {
    const x = values[4 * disc];
    const y = values[4 * disc + 1];
    const radius = values[4 * disc + 2];
    const inside =
      x - radius >= buffer.left && y - radius >= buffer.top && x + 3 < buffer.right && y + 3 < buffer.bottom;
    if (!(inside && radius < 1.5)) {
      drawAnyDisc(discs, disc, buffer);
      continue;
    }
    const offered = Math.fround(values[4 * disc + 3]);
    const id = discs.ids[disc];
    const left = (x - radius + 1) | 0;
    const top = (y - radius + 1) | 0;
    const first = (left - x) * (left - x);
    const second = (left + 1 - x) * (left + 1 - x);
    const third = (left + 2 - x) * (left + 2 - x);
    const side = radius > 1 ? 3 : 2;
    for (let row = top; row < top + side; row++) {
      const room = radius * radius - (row - y) * (row - y);
      const pixel = (origin + Math.imul(row, width) + left) | 0;
      offer(closeness, ids, pixel, +(first < room), offered, id);
      offer(closeness, ids, (pixel + 1) | 0, +(second < room), offered, id);
      if (side === 3) offer(closeness, ids, (pixel + 2) | 0, +(third < room), offered, id);
    }
  }
}

function drawAnyDisc(discs: BallList, disc: number, buffer: DepthBuffer): void {
  const { closeness, ids } = buffer;
  const x = discs.values[4 * disc];
  const y = discs.values[4 * disc + 1];
  const radius = discs.values[4 * disc + 2];
  const offered = Math.fround(discs.values[4 * disc + 3]);
  const id = discs.ids[disc];
  const left = firstAbove(x - radius, buffer.left, buffer.right);
  const right = firstAbove(x + radius, buffer.left, buffer.right);
  const bottom = firstAbove(y + radius, buffer.top, buffer.bottom);
  for (let row = firstAbove(y - radius, buffer.top, buffer.bottom); row < bottom; row++) {
    const room = radius * radius - (row - y) * (row - y);
    const start = buffer.origin + row * buffer.width;
    for (let column = left; column < right; column++) {
      offer(closeness, ids, start + column, +((column - x) * (column - x) < room), offered, id);
    }
  }
}
