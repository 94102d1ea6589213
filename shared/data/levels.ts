import type { Chunk } from './dataset.ts';

export const CHUNK_BALLS = 65_536;
/** What an import sorts at a time. It fills 16 chunks. */
export const SEGMENT_BALLS = 2 ** 20;
/** Keeps the first picture of a large frame under a megabyte, even with float64 coordinates and colours. */
const FIRST_LEVEL_BALLS = 32_768;
/** Each level makes the sample this many times as dense. */
export const GROWTH = 4;
/** A segment of a large frame lends one ball in so many to a coarser segment, which spans it and its neighbours. */
export const LENT_STRIDE = 64;
/** The levels that such a segment keeps. */
export const LENT_LEVELS = 3;

/** Level 0 takes every so-manyth ball along the curve. */
function coarsestStride(count: number): number {
  let stride = 1;
  if (count > CHUNK_BALLS) while (count / stride > FIRST_LEVEL_BALLS) stride *= GROWTH;
  return stride;
}

/** Cuts a run of balls into chunks of about equal size. */
export function cutRun(first: number, count: number, level = 0, stride = 1): Chunk[] {
  const pieces = Math.ceil(count / CHUNK_BALLS);
  const startOf = (piece: number): number => Math.floor((count * piece) / pieces);
  return Array.from({ length: pieces }, (_, piece) => ({
    first: first + startOf(piece),
    count: startOf(piece + 1) - startOf(piece),
    level,
    stride,
  }));
}

/** The chunks of a stored segment, which follow from the number of balls that it holds and that it has lent. */
export function chunksOf(count: number, lent = 0): Chunk[] {
  const chunks: Chunk[] = [];
  let first = 0;
  let stride = lent > 0 ? LENT_STRIDE / GROWTH : coarsestStride(count);
  for (let level = 0; stride >= 1; stride /= GROWTH, level++) {
    const end = Math.ceil((count + lent) / stride) - lent;
    chunks.push(...cutRun(first, end - first, level, stride));
    first = end;
  }
  return chunks;
}

/** Deals balls in curve order into levels. */
export function levelOrder(
  alongCurve: Uint32Array,
  coarsest = coarsestStride(alongCurve.length),
): Uint32Array {
  const order = new Uint32Array(alongCurve.length);
  const { length } = order;
  let filled = 0;
  for (let at = 0; at < length; at += coarsest) order[filled++] = alongCurve[at];
  for (let stride = Math.floor(coarsest / GROWTH); stride >= 1; stride = Math.floor(stride / GROWTH))
    for (let step = 1, at = stride; at < length; step++, at += stride)
      if (step % GROWTH !== 0) order[filled++] = alongCurve[at];
  return order;
}
