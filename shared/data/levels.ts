import type { Chunk } from './dataset.ts';

export const CHUNK_BALLS = 65_536;
/** Keeps the first picture of a large frame under a megabyte, even with float64 coordinates and colours. */
const FIRST_LEVEL_BALLS = 32_768;
const GROWTH = 4;

/** Level 0 takes every so-manyth ball along the curve. */
function coarsestStride(count: number): number {
  let stride = 1;
  if (count > CHUNK_BALLS) while (count / stride > FIRST_LEVEL_BALLS) stride *= GROWTH;
  return stride;
}

/** Cuts a run of balls into chunks of about equal size. */
export function cutRun(first: number, count: number, level: number): Chunk[] {
  const pieces = Math.ceil(count / CHUNK_BALLS);
  const startOf = (piece: number): number => Math.floor((count * piece) / pieces);
  return Array.from({ length: pieces }, (_, piece) => ({
    first: first + startOf(piece),
    count: startOf(piece + 1) - startOf(piece),
    level,
  }));
}

/** The chunks of a stored frame, which follow from its count alone. */
export function chunksOf(count: number): Chunk[] {
  const chunks: Chunk[] = [];
  let first = 0;
  for (let stride = coarsestStride(count), level = 0; stride >= 1; stride /= GROWTH, level++) {
    const end = Math.ceil(count / stride);
    chunks.push(...cutRun(first, end - first, level));
    first = end;
  }
  return chunks;
}

/** Deals balls in curve order into levels. Each level makes the sample four times as dense. */
export function levelOrder(alongCurve: Uint32Array): Uint32Array {
  const order = new Uint32Array(alongCurve.length);
  const coarsest = coarsestStride(order.length);
  let filled = 0;
  for (let stride = coarsest; stride >= 1; stride /= GROWTH) {
    for (let step = 0; step * stride < order.length; step++) {
      if (stride === coarsest || step % GROWTH !== 0) order[filled++] = alongCurve[step * stride];
    }
  }
  return order;
}
