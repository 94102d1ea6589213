import type { Vector } from '../projection/camera.ts';
import { projectPoint, type View } from '../projection/view.ts';
import { readMeasurement } from '../room/geometry.ts';
import type { Measurement } from '../room/records.ts';
import type { Label, Scene } from '../scene/scene.ts';
import { element, FONT_SIZE, round, shorten, textElement, textWidth } from './markup.ts';
import type { ScaleBar } from './scale-bar.ts';
import { withTitlesClear } from './titles.ts';

/** The colours of text, and of the outline that keeps it readable over balls. */
export interface Palette {
  ink: string;
  paper: string;
}

/** Drawn twice, since not every SVG editor knows `paint-order`. */
function outlinedText(text: string, x: number, y: number, { paper }: Palette, bold = false): string {
  const place = {
    x,
    y: y + FONT_SIZE * 0.36,
    'text-anchor': 'middle',
    'font-weight': bold ? 'bold' : undefined,
  };
  const outline = { fill: paper, stroke: paper, 'stroke-width': 3, 'stroke-linejoin': 'round' };
  return textElement(text, { ...place, ...outline }) + textElement(text, place);
}

/** Axis titles come first, and a label that would overlap an earlier one is left out. */
export function drawLabels(labels: readonly Label[], view: View, palette: Palette): string {
  const placed: { x: number; y: number; width: number }[] = [];
  const spots = labels.map((label) => ({ ...label, ...projectPoint(view, label.place) }));
  return withTitlesClear(spots, textWidth, FONT_SIZE + 2)
    .toSorted((a, b) => Number(b.kind === 'axis') - Number(a.kind === 'axis'))
    .map(({ text, kind, x, y, visible }) => {
      const width = textWidth(text);
      const overlaps = placed.some(
        (other) => Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < FONT_SIZE,
      );
      if (!visible || overlaps) return '';
      placed.push({ x, y, width });
      return outlinedText(text, x, y, palette, kind === 'axis');
    })
    .join('');
}

function drawPath(points: readonly Vector[], view: View, { ink, paper }: Palette): string {
  const projected = points.map((point) => projectPoint(view, point));
  if (!projected.every(({ visible }) => visible)) return '';
  const path = { points: projected.map(({ x, y }) => `${round(x)},${round(y)}`).join(' '), fill: 'none' };
  return (
    element('polyline', { ...path, stroke: paper, 'stroke-width': 3.5, 'stroke-linecap': 'round' }) +
    element('polyline', { ...path, stroke: ink, 'stroke-width': 1.5, 'stroke-dasharray': '5 3' })
  );
}

export function drawMeasurements(
  measurements: readonly Measurement[],
  scene: Scene,
  view: View,
  palette: Palette,
): string {
  return measurements
    .map(({ balls, kind }) => {
      const reading = readMeasurement(balls, scene, kind);
      if (typeof reading !== 'object') return '';
      const path = drawPath(reading.points, view, palette);
      const echo = reading.echo ? drawPath(reading.echo, view, palette) : '';
      const { x, y } = projectPoint(view, reading.anchor);
      return path && path + echo + outlinedText(reading.text, x, y - FONT_SIZE, palette, true);
    })
    .join('');
}

/** At the bottom left. */
export function drawScaleBar({ width, text }: ScaleBar, view: View, palette: Palette): string {
  const [left, foot] = [16, view.height - 14];
  const path = {
    d: `M${left} ${round(foot - 6)}v6h${round(width)}v-6`,
    fill: 'none',
    'stroke-linecap': 'square',
  };
  return element(
    'g',
    { id: 'scale-bar' },
    element('path', { ...path, stroke: palette.paper, 'stroke-width': 4 }),
    element('path', { ...path, stroke: palette.ink, 'stroke-width': 1.5 }),
    outlinedText(text, left + Math.max(width, textWidth(text)) / 2, foot - FONT_SIZE, palette),
  );
}

/** Wrapped, at the foot of the picture, and so far above it as `lift`. */
export function drawCaption(caption: string, view: View, palette: Palette, lift: number, scale = 1): string {
  const [width, foot] = [view.width / scale, (view.height - lift) / scale];
  const lineLength = Math.max(10, Math.floor((width - 40) / textWidth('n')));
  const lines =
    shorten(caption, lineLength * Math.ceil(4 * scale ** 2)).match(
      new RegExp(`\\S.{0,${lineLength - 1}}(?=\\s|$)|\\S{${lineLength}}`, 'gu'),
    ) ?? [];
  const markup = lines.map((line, at) =>
    outlinedText(line, width / 2, foot - (lines.length - at) * 16, palette),
  );
  return lines.length > 0 ? element('g', { transform: `scale(${scale})` }, ...markup) : '';
}
