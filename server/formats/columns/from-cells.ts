import { joinValues } from '#shared/data/columns';
import type { Column, NumberArray } from '#shared/data/frame';
import { NumberList } from './number-list.ts';
import { TextBuilder } from './text-builder.ts';

/** A longer list, such as a raw embedding, is not split into columns. */
export const LONGEST_LIST = 4;
const DEEPEST_NESTING = 3;

/** A column as a library gives it: in runs of cells, each null or of the column's type. */
export type Cells = readonly ArrayLike<unknown>[];

/** The columns that hold times of day, each with the decimals of a second that it counts in. */
export type Clocks = ReadonlyMap<string, number>;

function each(cells: Cells, visit: (cell: unknown) => void): void {
  for (const run of cells) for (let row = 0; row < run.length; row++) visit(run[row]);
}

function someCell(cells: Cells, test: (cell: unknown) => boolean): unknown {
  for (const run of cells) {
    for (let row = 0; row < run.length; row++) if (run[row] != null && test(run[row])) return run[row];
  }
  return undefined;
}

function pick(cells: Cells, key: string | number): Cells {
  return cells.map((run) => Array.from(run, (cell) => (cell as Record<string, unknown> | null)?.[key]));
}

function isFloats(run: ArrayLike<unknown>): run is NumberArray {
  return run instanceof Float32Array || run instanceof Float64Array;
}

function numberColumn(cells: Cells): Column {
  if (cells.every(isFloats)) return { kind: 'number', values: joinValues(cells) };
  const list = new NumberList();
  each(cells, (cell) => list.push(cell == null ? Number.NaN : Number(cell)));
  const values = list.narrowest();
  // Libraries widen a float32 column that has nulls.
  const single =
    values instanceof Float64Array && values.every((value) => Object.is(Math.fround(value), value));
  return { kind: 'number', values: single ? new Float32Array(values) : values };
}

/** A date alone where the time is midnight, as spreadsheets show it. */
export function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? '');
  return Number.isNaN(cell.getTime()) ? '' : cell.toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z$)/, '');
}

/** A time of day, with no more decimals than it needs. */
function timeText(count: unknown, decimals: number): string {
  if (count == null) return '';
  const digits = String(count).padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  const whole = new Date(1000 * Number(digits.slice(0, point))).toISOString().slice(11, 19);
  return `${whole}.${digits.slice(point)}`.replace(/\.?0*$/, '');
}

function textColumn(cells: Cells, spell = cellText): Column {
  const builder = new TextBuilder();
  each(cells, (cell) => builder.addText(spell(cell)));
  return builder.finish();
}

/** Numbers where a float64 holds them all. Larger ones keep every digit, as text if some are missing. */
function wholeColumn(cells: Cells): Column {
  if (!someCell(cells, (cell) => !Number.isSafeInteger(Number(cell)))) return numberColumn(cells);
  const all = cells.flatMap((run) => Array.from(run as ArrayLike<bigint>));
  if (all.some((cell) => cell == null)) return textColumn(cells);
  return {
    kind: 'bigint',
    values: all.some((cell) => cell < 0) ? BigInt64Array.from(all) : BigUint64Array.from(all),
  };
}

/**
 * The columns that a library's column becomes: one, or one for each part of a struct or short list, such as
 * `position.x`. What cannot be a column has its name with none.
 */
export function columnsFromCells(name: string, cells: Cells, clocks: Clocks, depth = 0): [string, Column?][] {
  const first = someCell(cells, () => true);
  const decimals = clocks.get(name);
  if (decimals !== undefined)
    return [
      typeof first === 'object' ? [name] : [name, textColumn(cells, (cell) => timeText(cell, decimals))],
    ];
  if (first === undefined || typeof first === 'number') return [[name, numberColumn(cells)]];
  if (typeof first === 'bigint') return [[name, wholeColumn(cells)]];
  if (typeof first !== 'object' || first instanceof Date) return [[name, textColumn(cells)]];
  const record = first as Record<string, unknown>;
  if (depth === DEEPEST_NESTING) return [[name]];
  if (record.type === 'Point') return columnsFromCells(name, pick(cells, 'coordinates'), clocks, depth + 1);
  if (!Array.isArray(first) && !ArrayBuffer.isView(first))
    return Object.keys(record).flatMap((key) =>
      columnsFromCells(`${name}.${key}`, pick(cells, key), clocks, depth + 1),
    );
  const { length } = first as unknown[];
  const isVector =
    length > 1 &&
    length <= LONGEST_LIST &&
    ['number', 'bigint'].includes(typeof (record[0] ?? 0)) &&
    !someCell(cells, (cell) => ![0, length].includes((cell as unknown[]).length));
  if (!isVector) return [[name]];
  const parts = /colou?r|rgb/i.test(name) ? 'rgba' : 'xyzw';
  return [...parts.slice(0, length)].flatMap((part, at) =>
    columnsFromCells(`${name}.${part}`, pick(cells, at), clocks, DEEPEST_NESTING),
  );
}
