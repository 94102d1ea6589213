import { NO_AXIS } from '#shared/data/description';
import type { Column, Coordinates, Frame, NumberArray } from '#shared/data/frame';

export type Axes = readonly [string, string, string];

export const XYZ: [string, string, string] = ['x', 'y', 'z'];

/** A column's numbers, with NaN for text. */
export function numbersOf(column: Column): NumberArray {
  if (column.kind === 'number') return column.values;
  if (column.kind === 'bigint') return Float64Array.from(column.values, Number);
  return new Float64Array(column.values.length).fill(Number.NaN);
}

/** The greatest value for a `sign` of 1, and the least for -1. */
export function extreme(values: NumberArray, sign: 1 | -1): number {
  let best = -Infinity;
  for (let row = 0; row < values.length; row++) if (sign * values[row] > best) best = sign * values[row];
  return sign * best;
}

/** Makes a frame of columns, three of which are the coordinates. It may still hold rows without a place. */
export function frameOf(all: ReadonlyMap<string, Column>, axes: Axes): Frame {
  const [x, y, z] = axes.map((axis): Coordinates => {
    if (axis === NO_AXIS) return new Float32Array((all.get(axes[0]) as Column).values.length);
    const values = numbersOf(all.get(axis) as Column);
    return values instanceof Float32Array || values instanceof Float64Array
      ? values
      : new Float64Array(values);
  });
  return { x, y, z, columns: new Map([...all].filter(([name]) => !axes.includes(name))) };
}

/** Names for columns, with blank ones filled in and repeats numbered. */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((given, index) => {
    const base = given.slice(0, 200) || `column ${index + 1}`;
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base} (${copy})`;
    taken.add(name);
    return name;
  });
}
