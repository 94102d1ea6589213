import type { FrameSummary } from '../data/dataset.ts';
import { findColumn, type Range } from '../data/fields.ts';
import type { Calibration } from './calibration.ts';
import { toHex } from './colour.ts';
import type { FullStyle } from './defaults.ts';
import { classColouring } from './painters.ts';
import { rampStops } from './palettes.ts';

export type Legend = { layer: string; title: string; column: string } & (
  | { kind: 'classes'; classes: { label: string; colour: string; count: number; hidden: boolean }[] }
  | { kind: 'ramp'; range: Range; colours: string[] }
);

/** What a frame's colours mean. There is none for fixed or file colours, or for too many classes to list. */
export function createLegend(
  layer: string,
  { colour, filters }: FullStyle,
  range: Range,
  calibration: Calibration,
  frame: FrameSummary,
): Legend | undefined {
  if (colour.by === 'value') {
    const { column, map = 'viridis' } = colour;
    return { layer, title: column, column, kind: 'ramp', range, colours: rampStops(map) };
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
  return { layer, title: column, column, kind: 'classes', classes };
}
