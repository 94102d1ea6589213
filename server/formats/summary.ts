import { sum } from 'd3-array';
import { type Description, NO_AXIS, type Roles } from '#shared/data/description';
import type { Column, Frame, NumberArray, TextColumn } from '#shared/data/frame';
import { SEGMENT_BALLS } from '#shared/data/levels';
import { chunkFrame } from '#shared/data/memory-dataset';
import { defaultColour } from '#shared/style/defaults';
import { assemblyBalls } from './atoms/assemblies.ts';
import { extreme, numbersOf } from './frames/assemble.ts';
import { readFrames } from './read-frames.ts';
import type { ReadOptions, Source } from './reader.ts';

/** What was read from a file. All but `frames`, `lastBalls` and `lastMean` are of the first frame. */
export interface Summary {
  file: string;
  kind: Description['kind'];
  balls: number;
  frames: number;
  skipped: number;
  /** The names of the coordinates in the file. */
  columns: string[];
  /** The names of the other columns. */
  fields: string[];
  unit?: string;
  /** The column that gives the first colours, if one does. */
  colourBy?: string;
  /** The atoms of the assembly that the file opens on, if it has one. */
  assemblyBalls?: number;
  min: number[];
  max: number[];
  mean: number[];
  lastBalls: number;
  lastMean: number[];
  elements?: Record<string, number>;
  bonds?: number;
  /** From 0 to 255. */
  colourMean?: number[];
  radiusMean?: number;
  cell?: Frame['cell'];
  notices: string[];
}

/** Reads a whole file, holding only its first and latest frame, or one batch of a large still. */
export async function summarise(source: Source, options?: ReadOptions): Promise<Summary> {
  const reading = readFrames(source, { batchRows: SEGMENT_BALLS, ...options });
  const ends: Frame[] = [];
  const batches: Summary[] = [];
  let blank: string[] = [];
  let frames = 0;
  let step = await reading.next();
  for (; !step.done; step = await reading.next()) {
    const { frame, description, unfinished } = step.value;
    blank = step.value.blank ?? [];
    if (step.value.restarts) batches.length = 0;
    // How bright colours get is known only at the end.
    if (unfinished || batches.length > 0)
      batches.push(summariseEnds(source.name, [frame], 1, { ...description, colourMax: 255 }));
    else ends[Math.min(frames++, 1)] = frame;
  }
  return batches.length > 0
    ? joinBatches(batches, blank, step.value)
    : summariseEnds(source.name, ends, frames, step.value);
}

function joinBatches(all: Summary[], blank: string[], { notices, colourMax = 255 }: Description): Summary {
  const batches = all.filter(({ balls }) => balls > 0);
  const [first] = batches;
  const balls = sum(batches, (batch) => batch.balls);
  const meanOf = (of: (batch: Summary) => number | undefined, start = of(first) ?? 0): number =>
    start + sum(batches, (batch) => (((of(batch) ?? 0) - start) * batch.balls) / balls);
  const mean = first.mean.map((_, axis) => meanOf((batch) => batch.mean[axis]));
  const symbols = new Set(batches.flatMap(({ elements = {} }) => Object.keys(elements)).sort());
  return {
    ...first,
    balls,
    skipped: sum(all, ({ skipped }) => skipped),
    fields: [...new Set(batches.flatMap(({ fields }) => fields))].filter((name) => !blank.includes(name)),
    min: first.min.map((_, axis) => Math.min(...batches.map(({ min }) => min[axis]))),
    max: first.max.map((_, axis) => Math.max(...batches.map(({ max }) => max[axis]))),
    mean,
    lastBalls: balls,
    lastMean: mean,
    elements:
      first.elements &&
      Object.fromEntries(
        [...symbols].map((symbol) => [symbol, sum(batches, ({ elements }) => elements?.[symbol])]),
      ),
    colourMean: batches
      .at(-1)
      ?.colourMean?.map(
        (_, channel) => (meanOf(({ colourMean }) => colourMean?.[channel]) * 255) / colourMax,
      ),
    radiusMean: first.radiusMean && meanOf(({ radiusMean }) => radiusMean),
    notices,
  };
}

function summariseEnds(
  file: string,
  [first, last = first]: Frame[],
  frames: number,
  description: Description,
): Summary {
  const axes = [first.x, first.y, first.z];
  return {
    file,
    kind: description.kind,
    balls: first.x.length,
    frames,
    skipped: first.skipped ?? 0,
    columns: description.scaledAxes ?? description.axes.filter((axis) => axis !== NO_AXIS),
    fields: [...first.columns.keys()],
    unit: description.unit,
    colourBy: firstColouring(first, description),
    assemblyBalls: description.assemblies && assemblyBalls(description.assemblies[0], first),
    min: axes.map((values) => extreme(values, -1)),
    max: axes.map((values) => extreme(values, 1)),
    mean: axes.map(mean),
    lastBalls: last.x.length,
    lastMean: [last.x, last.y, last.z].map(mean),
    bonds: first.bonds && first.bonds.length / 2,
    ...summariseRoles(first, description),
    cell: first.cell,
    notices: description.notices,
  };
}

function firstColouring(first: Frame, description: Description): string | undefined {
  const frame = chunkFrame(first, description);
  const colour = defaultColour(description, frame);
  return 'column' in colour ? colour.column : colour.by === 'element' ? description.roles.element : undefined;
}

function summariseRoles({ columns }: Frame, { roles, colourMax = 255 }: Description): Partial<Summary> {
  const columnOf = (role: keyof Roles): Column | undefined => columns.get(roles[role] ?? '');
  const meanOf = (role: keyof Roles, scale: number): number | undefined => {
    const column = columnOf(role);
    return column && mean(numbersOf(column)) * scale;
  };
  const colour = (['red', 'green', 'blue'] as const).flatMap((role) => meanOf(role, 255 / colourMax) ?? []);
  const element = columnOf('element');
  return {
    elements: element?.kind === 'text' ? countLabels(element) : undefined,
    colourMean: colour.length === 3 ? colour : undefined,
    radiusMean: meanOf('radius', 1) ?? meanOf('diameter', 0.5),
  };
}

function countLabels({ values, labels }: TextColumn): Record<string, number> {
  const counts = new Uint32Array(labels.length);
  for (let row = 0; row < values.length; row++) counts[values[row]]++;
  const entries = labels
    .map((label, code) => [label, counts[code]] as const)
    .filter(([label, count]) => label && count > 0);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Of the values that are not missing. Summing offsets from one of them keeps the digits of map coordinates. */
function mean(values: NumberArray): number {
  const origin = values.find(Number.isFinite) ?? 0;
  let total = 0;
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    total += values[row] - origin;
    count++;
  }
  return origin + total / count;
}
