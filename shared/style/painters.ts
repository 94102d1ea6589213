import type { FrameSummary } from '../data/dataset.ts';
import { type Field, numbersOf, type Range } from '../data/fields.ts';
import type { Column, NumberArray } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { Marks } from './ball-marks.ts';
import type { Calibration } from './calibration.ts';
import { classColours, classOrder, elementColour } from './classes.ts';
import { fromHex, MISSING_COLOUR, packColour } from './colour.ts';
import { type FullStyle, fileColourColumns } from './defaults.ts';
import { RAMP_STEPS, ramp } from './palettes.ts';

/** Works on one array of a chunk, given the chunk's values of `fields`. Equal keys mean equal work. */
export interface Painter<Out = Uint32Array> {
  key: string;
  fields: (Field | Marks)[];
  paint(columns: Column[], out: Out): void;
  /** Whether zeros would do for the whole array, whatever was painted before. */
  clears?(columns: Column[]): boolean;
}

/** The column whose classes give the colours, if any does, and the colour of each. */
export function classColouring(
  colour: FullStyle['colour'],
  calibration: Calibration,
): { column: string; colourOf: (label: string) => number } | undefined {
  const { roles } = calibration.description;
  const column = colour.by === 'class' ? colour.column : colour.by === 'element' ? roles.element : undefined;
  if (column === undefined) return undefined;
  const carbon = colour.by === 'element' && colour.carbon;
  const byElement = (symbol: string): number =>
    carbon && symbol === 'C' ? fromHex(carbon) : elementColour(calibration, symbol);
  const automatic = column === roles.element ? byElement : classColours(calibration, column);
  const chosen = (colour.by === 'class' && colour.colours) || {};
  const colourOf = (label: string): number =>
    Object.hasOwn(chosen, label) ? fromHex(chosen[label]) : automatic(label);
  return { column, colourOf };
}

function logarithm(value: number): number {
  return Math.log(Math.max(0, value));
}

/** How far along its ramp a value's colour is, from 0 to 1. */
export function rampShare(value: number, range: Range, log?: boolean): number {
  const [at, low, high] = [value, ...range].map(log ? logarithm : Number);
  return high === low ? 0.5 : Math.max(0, Math.min(1, (at - low) / (high - low)));
}

function paintRamp(values: NumberArray, [low, high]: Range, steps: Uint32Array, colours: Uint32Array): void {
  const perUnit = high === low ? 0 : RAMP_STEPS / (high - low);
  const start = high === low ? RAMP_STEPS / 2 : 0;
  for (let ball = 0; ball < colours.length; ball++) {
    const step = start + (values[ball] - low) * perUnit;
    if (step >= 0) colours[ball] = steps[step < RAMP_STEPS ? step | 0 : RAMP_STEPS - 1];
    else colours[ball] = step < 0 ? steps[0] : MISSING_COLOUR;
  }
}

function paintChannels(columns: Column[], full: number, colours: Uint32Array): void {
  const [red, green, blue] = columns.map(numbersOf);
  const bytes = new Uint8ClampedArray(colours.buffer, colours.byteOffset, colours.byteLength);
  const perUnit = 255 / full;
  colours.fill(packColour(0, 0, 0));
  for (let ball = 0; ball < colours.length; ball++) {
    bytes[4 * ball] = red[ball] * perUnit;
    bytes[4 * ball + 1] = green[ball] * perUnit;
    bytes[4 * ball + 2] = blue[ball] * perUnit;
  }
}

/** `range` is that of the column, when colouring by value. */
export function colourPainter(
  colour: FullStyle['colour'],
  range: Range,
  calibration: Calibration,
  frame: FrameSummary,
): Painter {
  const classes = classColouring(colour, calibration);
  const full = calibration.description.colourMax ?? 255;
  const key = JSON.stringify([colour, range, full]);
  if (classes) {
    const paint: Painter['paint'] = ([column], colours) => mapClasses(column, colours, classes.colourOf);
    const order = classOrder(calibration, classes.column);
    return { key: key + JSON.stringify(order), fields: [classes.column], paint };
  }
  if (colour.by === 'value') {
    const steps = ramp(colour.map ?? 'viridis');
    return {
      key,
      fields: [colour.column],
      paint: colour.log
        ? ([column], out) =>
            paintRamp(
              numbersOf(column).map(logarithm),
              [logarithm(range[0]), logarithm(range[1])],
              steps,
              out,
            )
        : ([column], out) => paintRamp(numbersOf(column), range, steps, out),
    };
  }
  if (colour.by === 'fixed')
    return { key, fields: [], paint: (_, colours) => colours.fill(fromHex(colour.colour)) };
  return {
    key,
    fields: fileColourColumns(frame, calibration.description) ?? [],
    paint: (columns, out) =>
      columns.length === 1 ? mapClasses(columns[0], out, fromHex) : paintChannels(columns, full, out),
  };
}
