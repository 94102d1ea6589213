import type { Viewport } from '#shared/projection/camera';

/** Safari on a phone or tablet shows nothing of a canvas with a longer side, or with more pixels. */
export const LONGEST_CANVAS_SIDE = 8192;
export const MOST_CANVAS_PIXELS = 4096 * 4096;

/** The ratio nearest to `wanted` at which a canvas of this size can be drawn. */
export function fittingRatio(wanted: number, { width, height }: Viewport, longestSide: number): number {
  const bySide = Math.min(longestSide, LONGEST_CANVAS_SIDE) / Math.max(width, height);
  // Each side may be rounded up to a whole pixel.
  const byArea = Math.sqrt(MOST_CANVAS_PIXELS / (width * height)) - 1 / Math.min(width, height);
  return Math.min(wanted, bySide, byArea);
}

/** The screen's pixels for each CSS pixel of an element, under browser zoom and CSS transforms alike. */
export function measurePixelRatio(element: HTMLElement): number {
  const { offsetWidth } = element;
  const shownWidth = element.getBoundingClientRect().width;
  // `offsetWidth` is rounded, so a difference below one pixel is no scale.
  const isScaled = offsetWidth > 0 && shownWidth > 0 && Math.abs(shownWidth - offsetWidth) >= 1;
  return devicePixelRatio * (isScaled ? shownWidth / offsetWidth : 1);
}

/** Calls back when the ratio may have changed, as when the window moves to another screen. */
export function watchPixelRatio(listener: () => void, signal: AbortSignal): void {
  function watchResolution(): void {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    const onChange = (): void => {
      watchResolution();
      listener();
    };
    query.addEventListener('change', onChange, { once: true, signal });
  }
  watchResolution();
  for (const type of ['resize', 'transitionend']) addEventListener(type, listener, { signal });
}
