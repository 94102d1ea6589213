import type { Legend, SceneLayer } from '../scene/scene.ts';
import { element, shorten, textElement, textWidth } from './markup.ts';
import type { PictureSize } from './options.ts';

const ROW = 17;
const MARGIN = 14;
const SWATCH = 17;
const LABEL_CHARACTERS = 22;
const RAMP_ROWS = 7;
const LARGEST_SIZE = 9;
/** However many legends there are, each may take this much. */
const LEAST_HEIGHT = 7 * ROW;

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

function rampBlock({ colours, range }: LegendOf<'ramp'>, id: string, room: PictureSize): Block {
  const height = Math.max(2 * ROW, Math.min(RAMP_ROWS * ROW, room.height));
  const [low, high] = formatRange(range);
  const stops = colours.map((colour, at) =>
    element('stop', { offset: at / (colours.length - 1), 'stop-color': colour }),
  );
  return {
    width: SWATCH + Math.max(textWidth(low), textWidth(high)),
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
function classBlock(classes: { label: string; colour: string }[], room: PictureSize): Block {
  const shown = classes.map(({ label, colour }) => ({
    label: shorten(label || '(empty)', LABEL_CHARACTERS),
    colour,
  }));
  const columnWidth = SWATCH + 8 + Math.max(0, ...shown.map(({ label }) => textWidth(label)));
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
    width: Math.max(columns * columnWidth, textWidth(more)),
    height: (rows + (more ? 1 : 0)) * ROW,
    markup,
  };
}

function sizeBlock({ steps }: LegendOf<'sizes'>): Block {
  const row = 2 * LARGEST_SIZE + 3;
  const texts = steps.map(({ value }) => formatRange([value, steps[steps.length - 1].value])[0]);
  const markup = steps.flatMap(({ share }, at) => [
    element('circle', {
      cx: LARGEST_SIZE,
      cy: at * row + 8,
      r: Math.max(1, share * LARGEST_SIZE),
      fill: '#888',
    }),
    textElement(texts[at], { x: row + 4, y: at * row + 12 }),
  ]);
  const widest = Math.max(0, ...texts.map((text) => textWidth(text)));
  return { width: row + 4 + widest, height: steps.length * row, markup };
}

function blockOf(legend: Legend, id: string, room: PictureSize): Block {
  switch (legend.kind) {
    case 'ramp':
      return rampBlock(legend, id, room);
    case 'sizes':
      return sizeBlock(legend);
    case 'classes':
      return classBlock(
        legend.classes.filter(({ hidden }) => !hidden).map(({ name, colour }) => ({ label: name, colour })),
        room,
      );
    case 'parts':
      return classBlock(
        legend.parts.map(({ name, colour }) => ({ label: name, colour })),
        room,
      );
  }
}

/** A block under its title, and under its layer's name if `named`. */
function titledBlock(legend: Legend, id: string, named: boolean, room: PictureSize): Block {
  const lines = [legend.title, ...(named ? [legend.layerName] : [])].map((line) =>
    shorten(line, LABEL_CHARACTERS),
  );
  const head = lines.length * ROW;
  const block = blockOf(legend, id, { ...room, height: room.height - head });
  const headings = lines.map((line, at) =>
    textElement(line, {
      y: at * ROW + 9,
      ...(at === 0 ? { 'font-weight': 'bold' } : { 'fill-opacity': 0.7 }),
    }),
  );
  return {
    width: Math.max(block.width, ...lines.map((line) => textWidth(line) * 1.1)),
    height: head + block.height,
    markup: [...headings, element('g', { transform: `translate(0 ${head})` }, ...block.markup)],
  };
}

/** The shown layers' legends, down the right of a picture and then across, and how much of its width they take. */
export function drawLegends(
  layers: readonly SceneLayer[],
  picture: PictureSize,
  paper: string,
): { markup: string; width: number } {
  const legends = layers.flatMap(({ legends }) => legends);
  const tallest = picture.height - 2 * MARGIN;
  const room = {
    width: picture.width * 0.4,
    height: Math.max(LEAST_HEIGHT, (tallest + ROW) / legends.length) - ROW,
  };
  const columns: Block[] = [];
  for (const [at, legend] of legends.entries()) {
    const block = titledBlock(legend, `_ramp${at}`, layers.length > 1, room);
    const last = columns.at(-1);
    if (last && last.height + ROW + block.height <= tallest) {
      last.markup.push(element('g', { transform: `translate(0 ${last.height + ROW})` }, ...block.markup));
      last.width = Math.max(last.width, block.width);
      last.height += ROW + block.height;
    } else columns.push(block);
  }
  let taken = 0;
  const cards = columns.map(({ width, height, markup }) => {
    taken += width + 2 * MARGIN;
    // With `opacity` the card would be a layer of its own, and resvg fails on one that lies outside a band.
    const card = {
      x: -8,
      y: -8,
      width: width + 16,
      height: height + 14,
      rx: 6,
      fill: paper,
      'fill-opacity': 0.8,
    };
    const transform = `translate(${Math.round(picture.width - taken + MARGIN)} ${MARGIN})`;
    return element('g', { transform }, element('rect', card), ...markup);
  });
  return { markup: cards.join(''), width: taken };
}
