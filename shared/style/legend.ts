import { ticks } from 'd3-array';
import { className } from '../data/class-names.ts';
import type { FrameSummary } from '../data/dataset.ts';
import { findColumn, type Range } from '../data/fields.ts';
import type { Calibration } from './calibration.ts';
import { toHex } from './colour.ts';
import { classColouring } from './painters.ts';
import { rampStops, SEQUENCE_MAP, STRUCTURE_COLOURS } from './palettes.ts';
import { radiusFactor } from './sizes.ts';
import type { Colour, Filter, Size } from './style.ts';

interface LegendClass {
  label: string;
  name: string;
  colour: string;
  count: number;
  hidden: boolean;
}

/** What the colours or sizes of a layer's drawn parts mean. */
export type LegendContent = { title: string } & (
  | {
      kind: 'classes';
      column: string;
      classes: LegendClass[];
      /** Set where the counts are of the loaded balls that show: all the frame's classes, and the parts that count. */
      tallied?: { classes: LegendClass[]; parts: { ids?: string; query?: string }[] };
    }
  | { kind: 'ramp'; column: string; range: Range; log?: boolean; colours: string[] }
  /** A few values from low to high, each with its radius as a share of the largest. */
  | { kind: 'sizes'; column: string; steps: { value: number; share: number }[] }
  /** Named things that have one colour each, such as parts. `place` is in their list. */
  | { kind: 'parts'; parts: { place: number; name: string; colour: string }[] }
);

/** `key` tells it from the scene's other legends, from frame to frame. */
export type Legend = LegendContent & { key: string; layer: string; layerName: string };

const SIZE_STEPS = 4;

/** There is none for fixed or file colours, or for too many classes to list. */
export function colourLegend(
  colour: Colour,
  range: Range,
  filters: readonly Filter[],
  calibration: Calibration,
  frame: FrameSummary,
): LegendContent | undefined {
  if (colour.by === 'value') {
    const { column, map = 'viridis', log } = colour;
    return {
      title: log ? `${column} (log)` : column,
      column,
      kind: 'ramp',
      range,
      log,
      colours: rampStops(map),
    };
  }
  if (colour.by === 'sequence')
    return {
      title: '% along the chain',
      column: '',
      kind: 'ramp',
      range: [0, 100],
      colours: rampStops(SEQUENCE_MAP),
    };
  if (colour.by === 'structure')
    return {
      title: 'Secondary structure',
      kind: 'parts',
      parts: STRUCTURE_COLOURS.map((entry, place) => ({ ...entry, place })),
    };
  // A part's own carbon is in the legend of parts.
  const colouring = classColouring(colour.by === 'element' ? { by: 'element' } : colour, calibration);
  const present = findColumn(frame, colouring?.column)?.classes;
  if (!colouring || !present) return undefined;
  const { column, colourOf } = colouring;
  const hidden = new Set(
    filters.flatMap((filter) => (filter.by === 'class' && filter.column === column ? filter.hidden : [])),
  );
  const classes = present.map(({ label, count }) => ({
    label,
    name: className(calibration.description, column, label),
    count,
    colour: toHex(colourOf(label)),
    hidden: hidden.has(label),
  }));
  return { title: column, column, kind: 'classes', classes };
}

/** There is one only for sizes by value. The other sizes are lengths, which the scale bar gives. */
export function sizeLegend(size: Size, range: Range): LegendContent | undefined {
  if (size.by !== 'value') return undefined;
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const round = ticks(low, high, SIZE_STEPS);
  const values = round.length > SIZE_STEPS + 1 ? round.filter((_, place) => place % 2 === 0) : round;
  const largest = Math.max(...values.map((value) => radiusFactor(value, ...range)));
  const steps = values.map((value) => ({ value, share: radiusFactor(value, ...range) / largest }));
  return { title: size.column, column: size.column, kind: 'sizes', steps };
}

/** Names the parts that have one colour each, where there are several parts to tell apart. */
export function partsLegend(
  parts: readonly { name: string; colour: Colour; hidden: boolean }[],
): LegendContent | undefined {
  const plain = parts.flatMap(({ name, colour, hidden }, place) => {
    const own = colour.by === 'fixed' ? colour.colour : colour.by === 'element' && colour.carbon;
    return own && !hidden ? { place, name, colour: own } : [];
  });
  const drawn = parts.filter(({ hidden }) => !hidden);
  const colourings = new Set(drawn.map(({ colour }) => JSON.stringify(colour)));
  return plain.length > 0 && colourings.size > 1
    ? { title: 'Parts', kind: 'parts', parts: plain }
    : undefined;
}
