import type { FrameSummary } from '../data/dataset.ts';
import { numbersOf, type Range } from '../data/fields.ts';
import type { NumberArray } from '../data/frame.ts';
import { mapClasses } from '../data/map-classes.ts';
import type { Calibration } from './calibration.ts';
import { type FullStyle, fileSizeColumn } from './defaults.ts';
import type { Painter } from './painters.ts';

const UNKNOWN_ATOM_RADIUS = 1.6;
/** The radii at the ends of a range of values, as multiples of the layer's default. */
const SMALLEST = 0.35;
const LARGEST = 2.2;

/** It is a ball's area on screen that grows evenly with the value, because that is what the eye compares. */
export function radiusFactor(value: number, low: number, high: number): number {
  const share = high === low ? 0.2 : Math.min(1, Math.max(0, (value - low) / (high - low) || 0));
  return Math.sqrt(SMALLEST ** 2 + share * (LARGEST ** 2 - SMALLEST ** 2));
}

function sizeByValue(values: NumberArray, [low, high]: Range, radius: number, radii: Float32Array): void {
  for (let ball = 0; ball < radii.length; ball++)
    radii[ball] = radius * radiusFactor(values[ball], low, high);
}

function sizeFromFile(values: NumberArray, factor: number, fallback: number, radii: Float32Array): void {
  for (let ball = 0; ball < radii.length; ball++)
    radii[ball] = values[ball] > 0 && values[ball] < Infinity ? values[ball] * factor : fallback;
}

/** One radius for all, or the way to each ball's. `range` is that of the column, when sizing by value. */
export function sizePainter(
  size: FullStyle['size'],
  range: Range,
  { description, radius, chemistry }: Calibration,
  frame: FrameSummary,
): Painter<Float32Array> | number {
  const { roles } = description;
  const key = JSON.stringify([size, range, radius]);
  if (size.by === 'fixed') return size.radius;
  if (size.by === 'value')
    return {
      key,
      fields: [size.column],
      paint: ([column], out) => sizeByValue(numbersOf(column), range, radius, out),
    };
  if (size.by === 'element' && roles.element !== undefined) {
    const radiusOf = (symbol: string): number =>
      chemistry?.findElement(symbol)?.vanDerWaals ?? UNKNOWN_ATOM_RADIUS;
    return { key, fields: [roles.element], paint: ([column], radii) => mapClasses(column, radii, radiusOf) };
  }
  const column = fileSizeColumn(frame, description);
  if (!column) return radius;
  const factor = column.name === roles.radius ? 1 : 0.5;
  if (column.range && column.range.min === column.range.max)
    return Math.max(0, column.range.min) * factor || radius;
  return {
    key: key + factor,
    fields: [column.name],
    paint: ([sizes], radii) => sizeFromFile(numbersOf(sizes), factor, radius, radii),
  };
}

/** What `sizePainter` gave, as each ball's radius times a factor. */
export function scaledSizes(sizes: Painter<Float32Array> | number, factor: number): Painter<Float32Array> {
  if (typeof sizes === 'number')
    return { key: String(sizes * factor), fields: [], paint: (_, radii) => radii.fill(sizes * factor) };
  if (factor === 1) return sizes;
  return {
    key: `${sizes.key}*${factor}`,
    fields: sizes.fields,
    paint(columns, radii) {
      sizes.paint(columns, radii);
      for (let ball = 0; ball < radii.length; ball++) radii[ball] *= factor;
    },
  };
}

/** The radius of an ordinary ball of the layer, before its scale. */
export function typicalRadius(size: FullStyle['size'], { description, frame, radius }: Calibration): number {
  if (size.by === 'fixed') return size.radius;
  if (size.by === 'element') return UNKNOWN_ATOM_RADIUS;
  const column = size.by === 'file' ? fileSizeColumn(frame, description) : undefined;
  if (!column?.range) return radius;
  const middle = (column.range.low + column.range.high) / 2;
  return Math.max(0, column.name === description.roles.radius ? middle : middle / 2) || radius;
}
