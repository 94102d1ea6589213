import type { FrameSummary } from '../data/dataset.ts';
import { findColumn, type Range } from '../data/fields.ts';
import type { Calibration } from './calibration.ts';
import { toHex } from './colour.ts';
import type { FullStyle } from './defaults.ts';
import { classColouring } from './painters.ts';
import { rampStops } from './palettes.ts';

/** What the colours or sizes of a layer's drawn parts mean. */
export type LegendContent = { title: string } & (
  | {
      kind: 'classes';
      column: string;
      classes: { label: string; colour: string; count: number; hidden: boolean }[];
    }
  | { kind: 'ramp'; column: string; range: Range; colours: string[] }
  /** A few values from low to high, each with its radius as a share of the largest. */
  | { kind: 'sizes'; column: string; steps: { value: number; share: number }[] }
  /** The parts that have one colour each. `place` is in the layer's list of parts. */
  | { kind: 'parts'; parts: { place: number; name: string; colour: string }[] }
);

/** `key` tells it from the scene's other legends, from frame to frame. */
export type Legend = LegendContent & { key: string; layer: string; layerName: string };

/** What a frame's colours mean. There is none for fixed or file colours, or for too many classes to list. */
export function createLegend(
  { colour, filters }: FullStyle,
  range: Range,
  calibration: Calibration,
  frame: FrameSummary,
): LegendContent | undefined {
  if (colour.by === 'value') {
    const { column, map = 'viridis' } = colour;
    return { title: column, column, kind: 'ramp', range, colours: rampStops(map) };
  }
  const colouring = classColouring(colour, calibration);
  const present = findColumn(frame, colouring?.column)?.classes;
  if (!colouring || !present) return undefined;
  const { column, colourOf } = colouring;
  const hidden = new Set(
    filters.flatMap((filter) => (filter.by === 'class' && filter.column === column ? filter.hidden : [])),
  );
  const classes = present.map(({ label, count }) => ({
    label,
    count,
    colour: toHex(colourOf(label)),
    hidden: hidden.has(label),
  }));
  return { title: column, column, kind: 'classes', classes };
}
