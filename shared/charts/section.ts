import { columnValue, pickRows } from '../data/columns.ts';
import type { Description } from '../data/description.ts';
import { IDS, type Range } from '../data/fields.ts';
import type { BallId, Column, Positions } from '../data/frame.ts';
import { axisScale } from '../data/lengths.ts';
import { loadField } from '../query/data-source.ts';
import { readableValue, toDigits } from '../query/describe.ts';
import { findMatches, type QueryScope } from '../query/evaluate.ts';
import { type CsvOptions, exportBalls } from '../query/export-csv.ts';
import { countMarked, markedBalls } from '../query/masks.ts';
import { parseQuery } from '../query/parse.ts';
import { allOf, NOTHING, type Predicate } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import { quoteName } from '../query/quote.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { createCalibration } from '../style/calibration.ts';
import type { Slice } from '../style/charts.ts';
import { possibleColour } from '../style/defaults.ts';
import { colourPainter } from '../style/painters.ts';
import type { Colour } from '../style/style.ts';
import { type Population, standings } from './population.ts';

/** A section's points as they are drawn: all of them, or an even sample of a great many. */
export interface Profile {
  /** Of all its points. */
  count: number;
  /** Of its line, and as `distances` in the layer's unit. */
  length: number;
  distances: number[];
  /** The file's own z. */
  heights: number[];
  ids: BallId[];
  /** Packed, if a colouring was given. */
  colours: number[];
}

export const MOST_PROFILE_POINTS = 100_000;
/** Of the length. It keeps the two points that were picked inside, whatever the rounding. */
const MARGIN = 1e-6;

/** What a step in the file's x and y adds to the distance along the line, and to the offset to its left. */
function axesOf(
  { from, to }: Slice,
  description: Description,
): { length: number; along: Range; across: Range } {
  const [perX, perY] = axisScale(description);
  const [east, north] = [(to[0] - from[0]) * perX, (to[1] - from[1]) * perY];
  const length = Math.hypot(east, north);
  if (!(length > 0)) throw new QueryError('A section needs two points that are apart when seen from above.');
  return {
    length,
    along: [(perX * east) / length, (perY * north) / length],
    across: [(-perX * north) / length, (perY * east) / length],
  };
}

/** The corners of a section seen from above, in the file's x and y. */
export function sliceCorners(slice: Slice, description: Description): [number, number][] {
  const [{ across }, [perX, perY]] = [axesOf(slice, description), axisScale(description)];
  const beside = ([x, y]: Range, offset: number): [number, number] => [
    x + (offset * across[0]) / perX ** 2,
    y + (offset * across[1]) / perY ** 2,
  ];
  const half = slice.width / 2;
  return [
    beside(slice.from, half),
    beside(slice.to, half),
    beside(slice.to, -half),
    beside(slice.from, -half),
  ];
}

/** The ranges come first, since they rule out whole chunks without reading them. */
export function sliceQuery(slice: Slice, description: Description): string {
  const { length, along, across } = axesOf(slice, description);
  const names = description.axes.slice(0, 2).map(quoteName);
  const margin = length * MARGIN;
  const ranges = names.map((name, axis) => {
    const ends = sliceCorners(slice, description).map((corner) => corner[axis]);
    const slack = margin / axisScale(description)[axis];
    return `${name} ${Math.min(...ends) - slack} to ${Math.max(...ends) + slack}`;
  });
  const projected = (weights: Range): string =>
    names.map((name, axis) => `(${name} - (${slice.from[axis]})) * (${weights[axis]})`).join(' + ');
  const within = [
    `abs(${projected(across)}) <= ${slice.width / 2}`,
    `abs(${projected(along)} - ${length / 2}) <= ${length / 2 + margin}`,
  ];
  return [...ranges, ...within].join(' and ');
}

function inSlice(slice: Slice, { frame, source, counted }: Population): Predicate {
  const { description } = source.dataset;
  return allOf(parseQuery(sliceQuery(slice, description), vocabularyOf(frame, description)), counted);
}

function project({ from }: Slice, weights: Range, { x, y }: Positions, ball: number): number {
  const distance = (x[ball] - from[0]) * weights[0] + (y[ball] - from[1]) * weights[1];
  // No survey is finer than this, and the digits beyond it are only those of the arithmetic.
  return toDigits(distance, 9);
}

async function paint(
  scope: QueryScope,
  wanted: Colour,
  chunk: number,
  balls: Uint32Array,
): Promise<Uint32Array> {
  const { source, frame } = scope;
  const { description } = source.dataset;
  const [colour, colours] = [possibleColour([wanted], description, frame), new Uint32Array(balls.length)];
  if (!colour) return colours;
  const range = (colour.by === 'value' && colour.range) || ([0, 1] as const);
  const painter = colourPainter(colour, range, await createCalibration(description, source.first), frame);
  const columns = painter.fields.map(async (field) =>
    pickRows(await loadField(source, frame, field as string, chunk), balls),
  );
  painter.paint(await Promise.all(columns), colours);
  return colours;
}

export async function findProfile(population: Population, slice: Slice, colour?: Colour): Promise<Profile> {
  const { source, frame } = population;
  const { length, along } = axesOf(slice, source.dataset.description);
  let lists = {
    distances: [] as number[],
    heights: [] as number[],
    ids: [] as BallId[],
    colours: [] as number[],
  };
  let [count, stride, level] = [0, 1, 0];
  for await (const [chunk, standing] of standings({
    ...population,
    counted: inSlice(slice, population),
    chosen: NOTHING,
  })) {
    // Whole levels are an even sample, so once they give enough points the finer ones are only counted.
    if (frame.chunks[chunk].level > level && lists.ids.length >= MOST_PROFILE_POINTS / 2) {
      count += countMarked(standing);
      continue;
    }
    level = frame.chunks[chunk].level;
    const inside = markedBalls(standing);
    const balls = inside.filter((_, at) => (count + at) % stride === 0);
    count += inside.length;
    const [positions, ids, colours = []] = await Promise.all([
      source.load(frame.positions(chunk)),
      loadField(source, frame, IDS, chunk),
      colour && paint(population, colour, chunk, balls),
    ]);
    for (const ball of balls) {
      lists.distances.push(project(slice, along, positions, ball));
      lists.heights.push(Number(readableValue({ kind: 'number', values: positions.z }, ball)));
      lists.ids.push(columnValue(ids, ball));
    }
    for (const packed of colours) lists.colours.push(packed);
    for (; lists.ids.length > MOST_PROFILE_POINTS; stride *= 2) {
      const halved = Object.entries(lists).map(([name, list]) => [
        name,
        list.filter((_, at) => at % 2 === 0),
      ]);
      lists = Object.fromEntries(halved);
    }
  }
  return { count, length, ...lists };
}

/** Every point with all its fields, then its distance along the line and its offset to the left of it. */
export async function* exportSection(
  population: Population,
  slice: Slice,
  options?: CsvOptions,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { source, frame } = population;
  const { along, across } = axesOf(slice, source.dataset.description);
  async function columnsOf(chunk: number, balls: Uint32Array): Promise<Column[]> {
    const positions = await source.load(frame.positions(chunk));
    return [along, across].map((weights) => {
      const values = new Float64Array(positions.x.length);
      for (const ball of balls) values[ball] = project(slice, weights, positions, ball);
      return { kind: 'number', values };
    });
  }
  const balls = await findMatches(inSlice(slice, population), population);
  yield* exportBalls(source, frame, balls, {
    ...options,
    derived: { names: ['distance', 'offset'], columnsOf },
  });
}
