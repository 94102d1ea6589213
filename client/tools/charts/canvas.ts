import { range, ticks } from 'd3-array';
import UPlot from 'uplot';
import type { Range } from '#shared/data/fields';
import { formatNumber } from '../../widgets/numbers.ts';

export interface Axis {
  range: Range;
  title?: string;
  log?: boolean;
  /** Names for the values 0, 1, 2 and so on. */
  labels?: readonly string[];
  /** Whether only whole numbers get a tick. */
  whole?: boolean;
}

/** All that a chart's canvas shows. */
export interface Drawing {
  /** With `steps`, `xs` are the edges of bins. */
  mark: 'steps' | 'bars' | 'line' | 'dots';
  x: Axis;
  y: Axis;
  /** Pixels for a unit of y over those for a unit of x. One of the ranges grows to keep it. */
  aspect?: number;
  xs: number[];
  ys: (number | null)[];
  /** Drawn over `ys`, which then fade. */
  over?: number[];
  /** Packed, for each dot. */
  colours?: number[];
}

const FONT = '11px Inter, system-ui, sans-serif';
const SIGN_WIDTH = 6.4;
const LONGEST_LABEL = 12;
const TITLE_HEIGHT = 15;

/** A canvas knows no CSS variables. */
export function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Whether an axis writes its thousands as 5k and 10k: all of them or none. */
function isCompact(splits: readonly (number | null)[]): boolean {
  const sizes = splits.map((tick) => Math.abs(tick ?? 0)).filter((size) => size >= 1000);
  return (
    sizes.some((size) => size >= 1e4) &&
    sizes.every((size) => size < 1e15 && Number(size.toPrecision(3)) === size)
  );
}

function tickText({ labels, whole }: Axis, value: number | null, splits: readonly (number | null)[]): string {
  if (value === null || ((labels || whole) && !Number.isInteger(value))) return '';
  if (!labels) {
    if (Math.abs(value) >= 1000 && isCompact(splits)) return compact.format(value).replace('K', 'k');
    return formatNumber(Number(value.toPrecision(12)));
  }
  const label = labels[value] ?? '';
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
}

const widestOf = (texts: readonly string[] | null): number =>
  SIGN_WIDTH * Math.max(1, ...(texts ?? []).map(({ length }) => length));

/** At powers of ten, and between them where those are few. */
function logTicks([low, high]: Range): number[] {
  const decades = Math.log10(high / low);
  if (decades < 1) return ticks(low, high, 4);
  const powers = range(Math.floor(Math.log10(low)), Math.log10(high) + 1, Math.ceil(decades / 5));
  return powers
    .flatMap((power) => (decades < 2.5 ? [1, 3] : [1]).map((digit) => Number(`${digit}e${power}`)))
    .filter((tick) => tick >= low && tick <= high);
}

function rangeOf(plot: UPlot, { x, y, aspect }: Drawing, name: 'x' | 'y'): [number, number] {
  const [low, high] = { x, y }[name].range;
  const { width, height } = plot.bbox;
  if (!aspect || !width) return [low, high];
  const perX = Math.min(width / (x.range[1] - x.range[0]), height / (y.range[1] - y.range[0]) / aspect);
  const half = (name === 'x' ? width / perX : height / (perX * aspect)) / 2;
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

/** Straight into pixels, since a path for each of 100,000 dots would take a second. */
function drawDots(plot: UPlot, { xs, ys, colours = [] }: Drawing): void {
  const { left, top, width, height } = plot.bbox;
  if (!(width >= 1 && height >= 1)) return;
  const image = plot.ctx.getImageData(left, top, width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const { width: columns, height: rows } = image;
  const side = Math.round(UPlot.pxRatio * (xs.length > 5000 ? 2 : 3));
  const [{ min: west = 0, max: east = 1 }, { min: foot = 0, max: head = 1 }] = [plot.scales.x, plot.scales.y];
  const [perX, perY] = [width / (east - west), height / (head - foot)];
  for (let dot = 0; dot < xs.length; dot++) {
    const x = Math.round((xs[dot] - west) * perX - side / 2);
    const y = Math.round((head - (ys[dot] ?? 0)) * perY - side / 2);
    for (let row = Math.max(0, y); row < Math.min(rows, y + side); row++)
      for (let column = Math.max(0, x); column < Math.min(columns, x + side); column++)
        pixels[row * columns + column] = colours[dot];
  }
  plot.ctx.putImageData(image, left, top);
}

export function dataOf({ mark, xs, ys, over }: Drawing): UPlot.AlignedData {
  if (mark === 'dots') return [xs.slice(0, 1), ys.slice(0, 1), [null]];
  // The last edge closes the last bin.
  const closed = (values: (number | null)[]) => (mark === 'steps' ? [...values, values.at(-1) ?? 0] : values);
  return [xs, closed(ys), over ? closed(over) : xs.map(() => null)];
}

/** Names what a plot is made with. All else is read anew at each drawing. */
export function layoutKey({ mark, x, y }: Drawing): string {
  return JSON.stringify([mark, x.log, x.title, y.title]);
}

export function createCanvas(parent: HTMLElement, latest: () => Drawing): UPlot {
  const { mark, x, y } = latest();
  const [accent, muted, line] = ['accent', 'muted', 'line'].map(colourOf);
  const faded = muted.replace('rgb', 'rgba').replace(')', ', 0.35)');
  const paths = {
    steps: UPlot.paths.stepped?.({ align: 1 }),
    bars: UPlot.paths.bars?.({ size: [0.8, 60] }),
    line: undefined,
    dots: () => null,
  }[mark];
  const series = (colour: () => string): UPlot.Series => ({
    ...(paths && { paths }),
    ...(mark === 'line' ? { stroke: colour, width: 1.5 } : { fill: colour, width: 0 }),
    points: { show: () => mark === 'line' && latest().xs.length < 40, size: 4, fill: accent },
  });
  const axis = (name: 'x' | 'y'): UPlot.Axis => ({
    stroke: muted,
    font: FONT,
    label: { x, y }[name].title,
    labelFont: FONT,
    labelSize: TITLE_HEIGHT,
    gap: 2,
    ticks: { stroke: line, size: 3, width: 1 },
    grid: { stroke: line, width: 1, show: name === 'y' || mark === 'dots' },
    values: (_, splits) => splits.map((tick) => tickText(latest()[name], tick, splits)),
  });
  const slant = (plot: UPlot): number => {
    const { labels = [] } = latest().x;
    return widestOf(labels.map((label) => label.slice(0, LONGEST_LABEL))) * labels.length > plot.width - 60
      ? 40
      : 0;
  };
  const options: UPlot.Options = {
    width: parent.clientWidth,
    height: parent.clientHeight,
    padding: [6, 16, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, distr: x.log ? 3 : 1, range: (plot) => rangeOf(plot, latest(), 'x') },
      y: { range: (plot) => rangeOf(plot, latest(), 'y') },
    },
    axes: [
      {
        ...axis('x'),
        space: (_, __, low, high) =>
          latest().x.labels ? 13 : 22 + widestOf([low, high].map((end) => Math.abs(end).toFixed())),
        rotate: slant,
        ...(x.log && { splits: () => logTicks(latest().x.range), filter: (_, splits) => splits }),
        size: (plot, texts) => (slant(plot) ? 16 + 0.62 * widestOf(texts) : 20),
      },
      { ...axis('y'), space: 24, size: (_, texts) => Math.max(30, 10 + widestOf(texts)) },
    ],
    series: [{}, series(() => (latest().over ? faded : accent)), series(() => accent)],
    hooks: { draw: mark === 'dots' ? [(plot) => drawDots(plot, latest())] : [] },
  };
  return new UPlot(options, dataOf(latest()), parent);
}

/** With a margin, and never empty. */
export function padded([low, high]: Range): Range {
  const margin = Math.max((high - low) / 20, Math.abs(high) * 1e-6) || 1;
  return high > low
    ? [low - margin, high + margin]
    : [low - (Math.abs(low) / 100 || 1), high + (Math.abs(low) / 100 || 1)];
}
