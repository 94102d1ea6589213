import type { Viewport } from '#shared/projection/camera';
import { isNarrow } from '../../state/layout.ts';

const EDGE = 8;
const TOP_BAR = 60;
const DOCK = 72;
const WIDEST_CARD = 320;

/**
 * The style that stands a card beside a spot, within the part of the picture that is free.
 * Percentages in `translate` are of the card's own size, so nothing needs measuring.
 */
export function besides(
  { x, y }: { x: number; y: number },
  viewport: Viewport,
  clearance = 20,
): { translate: string } {
  const [shiftX, shiftY] = viewport.shift ?? [0, 0];
  const right = viewport.width - Math.max(0, 2 * shiftX) - EDGE;
  const bottom = viewport.height - Math.max(DOCK, 2 * shiftY);
  const side = (at: number, after: boolean): string =>
    after ? `${Math.round(at + clearance)}px` : `${Math.round(at - clearance)}px - 100%`;
  const [left, top] = isNarrow(viewport.width)
    ? [`${Math.round(x)}px - 50%`, side(y, y < bottom / 2 - 50)]
    : [side(x, x + clearance + WIDEST_CARD < right), `${Math.round(y - clearance)}px`];
  return {
    translate: `clamp(${EDGE}px, ${left}, ${right}px - 100%) clamp(${TOP_BAR}px, ${top}, ${bottom}px - 100%)`,
  };
}
