import type { Region } from '#shared/raster/depth-buffer';

/** How far the shares go towards even times after each picture. One worker's slow moment should move them little. */
const EASING = 0.25;
/** Of an equal share, so that a band over an empty part is still there when balls come into it. */
const LEAST_SHARE = 0.2;

/** Bands from the top down, whose heights are in proportion to the shares. One with no rows is left out. */
export function cutIntoBands(width: number, height: number, shares: readonly number[]): Region[] {
  const sumOf = (count: number): number => shares.slice(0, count).reduce((sum, share) => sum + share, 0);
  const edge = (band: number): number => Math.round((height * sumOf(band)) / sumOf(shares.length));
  return shares
    .map((_, band) => ({ left: 0, top: edge(band), width, height: edge(band + 1) - edge(band) }))
    .filter((band) => band.height > 0);
}

/** Narrows the bands that took longest, since a picture waits for its slowest. The shares have a mean of 1. */
export function evenOut(shares: readonly number[], milliseconds: readonly number[]): number[] {
  const next = shares.map((share, band) => share / (1 + (milliseconds[band] ?? 0)) ** EASING);
  const mean = next.reduce((sum, share) => sum + share, 0) / next.length;
  return next.map((share) => Math.max(LEAST_SHARE, share / mean));
}
