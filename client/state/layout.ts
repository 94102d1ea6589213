import { isFlat } from '#shared/data/description';
import type { ViewCamera, Viewport } from '#shared/projection/camera';
import { composeView } from '#shared/projection/view';
import type { RoomDocument } from '#shared/room/document';
import type { Scene, SceneLayer } from '#shared/scene/scene';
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

export function isFlatRoom(layers: readonly SceneLayer[]): boolean {
  return layers.length > 0 && layers.every(({ dataset }) => isFlat(dataset.description));
}

export function showsCharts({ styles, layers }: RoomDocument): boolean {
  return Object.keys(layers).some((id) => styles[id]?.charts?.length && !styles[id].hidden);
}

/** In pixels: what the top bars and the tools take, and what axes need for the text round them. */
const BAR = 44;
const BAR_WITH_TIMELINE = 96;
const AXIS_TEXT = 18;
/** What a legend of classes would hide of an axis: so much, and more for each letter of its longest label. */
const LEGEND = 110;
const LETTER = 7;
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
  const text = scene.labels.some(({ kind }) => kind === 'axis') ? AXIS_TEXT : 0;
  const legendWidths = scene.layers
    .flatMap(({ legends }) => legends)
    .flatMap((legend) => (legend.kind === 'classes' && !isNarrow(viewport.width) ? legend.classes : []))
    .map(({ label }) => LEGEND + LETTER * label.length);
  const left = Math.min(text && text + Math.max(0, ...legendWidths), freeWidth * LARGEST_MARGIN);
  // A flat plot turns about nothing, so it can stand off the middle.
  const right = isFlatRoom(scene.layers) ? text : left;
  const width = freeWidth - left - right;
  const bar = text + (scene.frameCount > 1 ? BAR_WITH_TIMELINE : BAR);
  const height = freeHeight - 2 * Math.min(bar, freeHeight * LARGEST_MARGIN);
  // A smaller picture with a narrower field of view is the middle of the real one.
  const share = Math.min(width, height) / Math.min(viewport.width, viewport.height);
  const narrowed = { ...plain, fov: 2 * Math.atan(share * Math.tan(fov / 2)) };
  const fitted = { ...scene.fit({ width, height }, narrowed, only), fov };
  const [x, y, z] = fitted.position;
  return { ...fitted, position: [x - (left - right) / 2 / composeView(fitted, viewport, 'z').zoom, y, z] };
}
