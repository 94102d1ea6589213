import type { Legend } from '../scene/scene.ts';
import { element, shorten, textElement, textWidth } from './markup.ts';

export const FONT_SIZE = 12;
const ROW = 17;
const MARGIN = 14;
const SWATCH = 17;
const LABEL_SIGNS = 22;
const RAMP_ROWS = 7;

interface Block {
  width: number;
  height: number;
  markup: string[];
}

type LegendOf<Kind> = Extract<Legend, { kind: Kind }>;

/** The ends of a range, with enough figures to tell them apart. */
export function formatRange([low, high]: readonly [number, number]): string[] {
  const sharedFigures = Math.log10(Math.max(Math.abs(low), Math.abs(high)) / Math.abs(high - low));
  const figures = Number.isFinite(sharedFigures)
    ? Math.min(15, 4 + Math.max(0, Math.floor(sharedFigures)))
    : 6;
  return [low, high].map((end) => String(Number(end.toPrecision(figures))));
}

function rampBlock({ colours, range }: LegendOf<'ramp'>, id: string): Block {
  const height = RAMP_ROWS * ROW;
  const [low, high] = formatRange(range);
  const stops = colours.map((colour, at) =>
    element('stop', { offset: at / (colours.length - 1), 'stop-color': colour }),
  );
  return {
    width: SWATCH + Math.max(textWidth(low, FONT_SIZE), textWidth(high, FONT_SIZE)),
    height,
    markup: [
      element('linearGradient', { id, x1: 0, y1: 1, x2: 0, y2: 0 }, ...stops),
      element('rect', { width: 11, height, rx: 2, fill: `url(#${id})` }),
      textElement(high, { x: SWATCH, y: 9 }),
      textElement(low, { x: SWATCH, y: height }),
    ],
  };
}

/** Classes run down and then across. Those that do not fit the room given are counted. */
function classBlock(legend: LegendOf<'classes'>, room: { width: number; height: number }): Block {
  const shown = legend.classes
    .filter(({ hidden }) => !hidden)
    .map(({ label, colour }) => ({ label: shorten(label || '(empty)', LABEL_SIGNS), colour }));
  const columnWidth = SWATCH + 8 + Math.max(0, ...shown.map(({ label }) => textWidth(label, FONT_SIZE)));
  const mostRows = Math.max(2, Math.floor(room.height / ROW));
  const columns = Math.max(
    1,
    Math.min(Math.ceil(shown.length / mostRows), Math.floor(room.width / columnWidth)),
  );
  const fitting = shown.length <= columns * mostRows ? shown.length : columns * (mostRows - 1);
  const rows = Math.ceil(fitting / columns);
  const markup = shown.slice(0, fitting).flatMap(({ label, colour }, at) => {
    const [x, y] = [Math.floor(at / rows) * columnWidth, (at % rows) * ROW];
    return [
      element('circle', {
        cx: x + 5.5,
        cy: y + 6,
        r: 5.5,
        fill: colour,
        stroke: '#888',
        'stroke-width': 0.6,
      }),
      textElement(label, { x: x + SWATCH, y: y + 10 }),
    ];
  });
  const more = fitting < shown.length ? `and ${shown.length - fitting} more` : '';
  if (more) markup.push(textElement(more, { y: rows * ROW + 10 }));
  return {
    width: Math.max(columns * columnWidth, textWidth(more, FONT_SIZE)),
    height: (rows + (more ? 1 : 0)) * ROW,
    markup,
  };
}

/** The legends, stacked at the top right of a picture, and how much of its width they take. */
export function drawLegends(
  legends: readonly Legend[],
  picture: { width: number; height: number },
  paper: string,
): { markup: string; width: number } {
  if (legends.length === 0) return { markup: '', width: 0 };
  const room = {
    width: picture.width * 0.4,
    height: (picture.height - 2 * MARGIN) / legends.length - 2 * ROW,
  };
  let top = MARGIN;
  let width = 0;
  const groups = legends.map((legend, at) => {
    if (legend.kind !== 'ramp' && legend.kind !== 'classes') return '';
    const block = legend.kind === 'ramp' ? rampBlock(legend, `ramp-${at}`) : classBlock(legend, room);
    const title = shorten(legend.title, LABEL_SIGNS);
    width = Math.max(width, block.width, textWidth(title, FONT_SIZE) * 1.1);
    const heading = textElement(title, { y: -8, 'font-weight': 'bold' });
    const group = element('g', { transform: `translate(0 ${top + ROW})` }, heading, ...block.markup);
    top += block.height + 2 * ROW;
    return group;
  });
  const card = {
    x: -8,
    y: MARGIN - 8,
    width: width + 16,
    height: top - ROW,
    rx: 6,
    fill: paper,
    opacity: 0.8,
  };
  const transform = `translate(${Math.round(picture.width - width - MARGIN)} 0)`;
  return { markup: element('g', { transform }, element('rect', card), ...groups), width: width + 2 * MARGIN };
}
