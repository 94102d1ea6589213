import type { PanelTab } from './workspace.ts';

/** Up to this width the panel is a bottom sheet. The style sheets hold the same three figures. */
const NARROW = 700;
const PANEL_WIDTH = 330;
const SHEET_SHARE = 0.48;

export function isNarrow(width: number): boolean {
  return width <= NARROW;
}

/** The shift that centres the subject in the part of the picture that the panel leaves free. */
export function shiftFor(panel: PanelTab | null, width: number, height: number): readonly [number, number] {
  if (!panel) return [0, 0];
  return isNarrow(width) ? [0, Math.round((height * SHEET_SHARE) / 2)] : [PANEL_WIDTH / 2, 0];
}
