import { tickIncrement, tickStep, ticks } from 'd3-array';
import { isFlat } from '../data/description.ts';
import { boxCorners, boxSize } from '../projection/box.ts';
import type { Box, Vector } from '../projection/camera.ts';
import { add, mapAxes } from '../projection/vector.ts';

export type Segment = [start: Vector, end: Vector];

/** Axes round a table's data, all in the file's coordinates. */
export interface Axes {
  /** The three edges that carry the ticks, and the ticks' marks. */
  lines: Segment[];
  /** On the floor and on the two walls that are at the back at first. */
  grid: Segment[];
  labels: { text: string; place: Vector; kind: 'axis' | 'tick' }[];
}

const TICKS = 5;
/** As shares of the longest side: round the data, and from an edge to the ends of marks, values and titles. */
const MARGIN = 0.03;
const MARK = 0.018;
const VALUE = 0.075;
const TITLE = 0.18;
const FLAT_TITLE = 0.15;

/** Where each axis runs, by the corner it starts from, and which way is outwards from there. */
const EDGES: { corner: number; outwards: Vector }[] = [
  { corner: 0, outwards: [0, -1, 0] },
  { corner: 1, outwards: [1.2, 0, 0] },
  { corner: 0, outwards: [-0.75, -0.65, 0] },
];
const FLAT_EDGES: typeof EDGES = [
  { corner: 0, outwards: [0, -0.55, 0] },
  { corner: 0, outwards: [-0.75, 0, 0] },
];

/** As many digits as tell a tick from the next. */
export function formatTick(value: number, step: number): string {
  if (value === 0) return '0';
  const [magnitude, precision] = [value, step].map((number) =>
    Math.floor(Math.log10(Math.abs(number)) + 1e-9),
  );
  const digits = Math.max(0, magnitude - precision);
  const text =
    (magnitude >= 7 || magnitude < -4) && digits < 5
      ? value.toExponential(digits).replace('e+', 'e')
      : value.toFixed(Math.min(20, Math.max(0, -precision)));
  return text.replace(/^-/, '−');
}

function roundTicks(low: number, high: number, count: number): { value: number; text: string }[] {
  if (!Number.isFinite(tickIncrement(low, high, count))) return [{ value: low, text: String(low) }];
  const step = tickStep(low, high, count);
  return ticks(low, high, count).map((value) => ({ value, text: formatTick(value, step) }));
}

function withAxis(point: Vector, axis: number, value: number): Vector {
  return mapAxes((own) => (own === axis ? value : point[own]));
}

export function createAxes(extent: Box, names: readonly string[], stretch: Vector): Axes {
  const flat = isFlat({ axes: names });
  const sides = mapAxes((axis) => boxSize(extent)[axis] * Math.abs(stretch[axis]));
  const longest = Math.max(...sides) || 1;
  /** A share of the longest side as it shows, in each axis's own units. */
  const unit = (share: number): Vector =>
    mapAxes((axis) => (share * longest) / (Math.abs(stretch[axis]) || 1));
  const box = { min: add(extent.min, unit(-MARGIN)), max: add(extent.max, unit(MARGIN)) };
  // An axis that points down, as depth does, has its greatest value on the floor.
  const [floor, ceiling] = stretch[2] < 0 ? [box.max[2], box.min[2]] : [box.min[2], box.max[2]];
  const corners = boxCorners(box).map((corner) => withAxis(corner, 2, floor));
  const walls: Vector = [box.min[0], box.max[1], floor];
  const axes: Axes = { lines: [], grid: [], labels: [] };
  for (const [axis, { corner, outwards }] of (flat ? FLAT_EDGES : EDGES).entries()) {
    const start = corners[corner];
    const out = (value: number, share: number): Vector =>
      add(
        withAxis(start, axis, value),
        mapAxes((own) => outwards[own] * unit(share)[own]),
      );
    const [low, high] = [box.min[axis], box.max[axis]];
    const count = Math.max(2, Math.round(TICKS * Math.sqrt(sides[axis] / longest)));
    const marks =
      sides[axis] > 0 ? roundTicks(low, high, count) : roundTicks(extent.min[axis], extent.min[axis], 1);
    axes.lines.push([start, withAxis(start, axis, high)]);
    // Beside the upright axis, a long title would run into the ticks or off the picture.
    const top = axis === 2 ? ceiling + Math.sign(stretch[2]) * unit(VALUE)[2] : high + unit(MARGIN)[1];
    const title = axis === (flat ? 1 : 2) ? out(top, 0) : out((low + high) / 2, flat ? FLAT_TITLE : TITLE);
    axes.labels.push({ text: names[axis], place: title, kind: 'axis' });
    for (const { value, text } of marks) {
      axes.lines.push([out(value, 0), out(value, MARK)]);
      axes.labels.push({ text, place: out(value, VALUE), kind: 'tick' });
    }
    for (const value of [low, high, ...marks.map((mark) => mark.value)]) {
      const through = withAxis(walls, axis, value);
      for (const along of flat ? [1 - axis] : [(axis + 1) % 3, (axis + 2) % 3])
        axes.grid.push([withAxis(through, along, box.min[along]), withAxis(through, along, box.max[along])]);
    }
  }
  return axes;
}
