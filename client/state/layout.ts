import type { ViewCamera, Viewport } from '#shared/projection/camera';
import type { RoomDocument } from '#shared/room/document';
import type { Scene } from '#shared/scene/scene';
import { freeSize } from '../controls/moves.ts';
import type { PanelTab } from './workspace.ts';

/** Up to this width the panel is a bottom sheet. The style sheets hold the same figures. */
const NARROW = 700;
const PANEL_WIDTH = 350;
const SHEET_SHARE = 0.48;
/** The height of the row of charts. */
const TRAY = { least: 170, share: 0.27, most: 270, margin: 30 };

export function isNarrow(width: number): boolean {
  return width <= NARROW;
}

export function isTouchScreen(): boolean {
  return matchMedia('(pointer: coarse)').matches;
}

/** The shift that centres the subject in the part of the picture that the panel, the charts or a card at the foot leave free. */
export function shiftFor(
  panel: PanelTab | null,
  width: number,
  height: number,
  covered: number,
  hasCharts = false,
): readonly [number, number] {
  const tray = hasCharts ? Math.max(TRAY.least, Math.min(TRAY.most, height * TRAY.share)) + TRAY.margin : 0;
  if (!isNarrow(width)) return [panel ? PANEL_WIDTH / 2 : 0, Math.round(tray / 2)];
  return [0, Math.round((panel ? height * SHEET_SHARE : Math.max(covered, tray)) / 2)];
}

export function showsCharts({ styles, layers }: RoomDocument): boolean {
  return Object.keys(layers).some((id) => styles[id]?.charts?.length && !styles[id].hidden);
}

/** What the top bars and the tools take, and what a legend would hide of the axes' labels, in pixels. */
const BAR = 44;
const BAR_WITH_TIMELINE = 96;
const LEGEND = 150;
/** In a small window the data matters more than keeping clear. */
const LARGEST_MARGIN = 0.22;

/** A camera on all the data or on `only` one layer, clear of the panel, the bars and the legend. */
export function fitBetweenBars(
  scene: Scene,
  viewport: Viewport,
  from?: ViewCamera,
  only?: string,
): ViewCamera {
  const { fov, ...plain } = from ?? scene.fit(viewport);
  const [freeWidth, freeHeight] = freeSize(viewport);
  const hasLegend =
    !isNarrow(viewport.width) &&
    scene.layers.some(({ legends }) => legends.some(({ kind }) => kind === 'classes'));
  const side = !scene.labels.some(({ kind }) => kind === 'axis') ? 0 : hasLegend ? LEGEND : 16;
  const width = freeWidth - 2 * Math.min(side, freeWidth * LARGEST_MARGIN);
  const bar = scene.frameCount > 1 ? BAR_WITH_TIMELINE : BAR;
  const height = freeHeight - 2 * Math.min(bar, freeHeight * LARGEST_MARGIN);
  // A smaller picture with a narrower field of view is the middle of the real one.
  const share = Math.min(width, height) / Math.min(viewport.width, viewport.height);
  return {
    ...scene.fit({ width, height }, { ...plain, fov: 2 * Math.atan(share * Math.tan(fov / 2)) }, only),
    fov,
  };
}
