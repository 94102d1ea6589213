import type { Region } from '#shared/raster/depth/depth-buffer';

/** How far the shares go towards even times after each picture. One worker's slow moment should move them little. */
const EASING = 0.25;
/** Of an equal share, so that a band over an empty part is still there when balls come into it. */
const LEAST_SHARE = 0.2;

/** Bands in proportion to the shares, cut the short way so that they have the least border. An empty one is left out. */
export function cutIntoBands(width: number, height: number, shares: readonly number[]): Region[] {
  const sumOf = (count: number): number => shares.slice(0, count).reduce((sum, share) => sum + share, 0);
  const edge = (band: number): number =>
    Math.round((Math.max(width, height) * sumOf(band)) / sumOf(shares.length));
  return shares
    .map((_, band) => [edge(band), edge(band + 1) - edge(band)])
    .filter(([, size]) => size > 0)
    .map(([start, size]) =>
      width > height
        ? { left: start, top: 0, width: size, height }
        : { left: 0, top: start, width, height: size },
    );
}

/** Narrows the bands that took longest, since a picture waits for its slowest. The shares have a mean of 1. */
export function evenOut(shares: readonly number[], milliseconds: readonly number[]): number[] {
  const next = shares.map((share, band) => share / (1 + (milliseconds[band] ?? 0)) ** EASING);
  const mean = next.reduce((sum, share) => sum + share, 0) / next.length;
  return next.map((share) => Math.max(LEAST_SHARE, share / mean));
}
