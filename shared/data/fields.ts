import type { ColumnSummary, FrameSummary, Piece } from './dataset.ts';
import { type Description, NO_AXIS } from './description.ts';
import type { Column, NumberArray } from './frame.ts';

export const SPEED = 'speed';
/** The column that is `yes` for a massless point, which has no element. A frame without any lacks it. */
export const VIRTUAL_SITE = 'virtual site';
/** Stands for the balls' ids, which no column name could do without clashing. */
export const IDS = Symbol('ids');

/** Some of a layer's balls. As a field, it gives their places in the chunk and not a value for each ball. */
export interface Subset {
  /** Equal names mean equal balls. */
  name: string;
  within(chunkIds: Piece<Column>): Promise<Uint32Array>;
}

/** What a style can draw on: a column of the file, an axis, the speed, the ids or a selection. */
export type Field = string | typeof IDS | Subset;

export type Range = readonly [low: number, high: number];

export function findColumn(frame: FrameSummary, name: string | undefined): ColumnSummary | undefined {
  return frame.columns.find((column) => column.name === name);
}

/** The names, if the frame has every one of these columns. */
export function presentColumns(frame: FrameSummary, names: (string | undefined)[]): string[] | undefined {
  const present = names.flatMap((name) => findColumn(frame, name)?.name ?? []);
  return present.length === names.length ? present : undefined;
}

/** The columns that the speed comes from, unless the file has a speed of its own. */
export function velocityColumns(frame: FrameSummary, { roles }: Description): string[] | undefined {
  if (findColumn(frame, SPEED)) return undefined;
  return presentColumns(frame, [roles.velocityX, roles.velocityY, roles.velocityZ]);
}

function axisSummary({ bounds, core }: FrameSummary, name: string, axis: number): ColumnSummary {
  const range = { min: bounds.min[axis], max: bounds.max[axis], low: core.min[axis], high: core.max[axis] };
  return { name, kind: 'number', range };
}

/** Every name that a style can use: the axes, the file's columns, and `speed`, whose range is not stored. */
export function listFields(frame: FrameSummary, description: Description): ColumnSummary[] {
  const axes = description.axes.map((name, axis) => axisSummary(frame, name, axis));
  const speed: ColumnSummary[] = velocityColumns(frame, description) ? [{ name: SPEED, kind: 'number' }] : [];
  return [
    ...axes.filter(({ name }) => name !== NO_AXIS && !findColumn(frame, name)),
    ...frame.columns,
    ...speed,
  ];
}

/**
 * A column as numbers, with NaN for text that is no number. Integers are widened, since a loop that has seen
 * many array types runs several times slower.
 */
export function numbersOf(column: Column): Float32Array | Float64Array {
  const { kind, values } = column;
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  if (kind === 'number') return new Float64Array(values);
  const numbers = new Float64Array(column.values.length);
  if (column.kind === 'bigint') {
    for (let ball = 0; ball < numbers.length; ball++) numbers[ball] = Number(column.values[ball]);
  } else {
    const byLabel = column.labels.map((label) => (label.trim() === '' ? Number.NaN : Number(label)));
    for (let ball = 0; ball < numbers.length; ball++) numbers[ball] = byLabel[column.values[ball]];
  }
  return numbers;
}

/** A bound as the column would store it, so that 0.1 includes a float32 0.1. */
export function asStored(bound: number, values: NumberArray): number {
  return values instanceof Float32Array ? Math.fround(bound) : bound;
}

export function speedColumn(velocities: Column[]): Column {
  const [x, y, z] = velocities.map(numbersOf);
  const values = new Float32Array(x.length);
  for (let ball = 0; ball < values.length; ball++)
    values[ball] = Math.sqrt(x[ball] * x[ball] + y[ball] * y[ball] + z[ball] * z[ball]);
  return { kind: 'number', values };
}
