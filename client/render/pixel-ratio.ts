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
