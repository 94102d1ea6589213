import { type Description, NO_AXIS } from '#shared/data/description';
import type { Column } from '#shared/data/frame';
import { asKind } from '#shared/data/join-frames';
import { list, quote } from '../format-error.ts';
import { type Axes, distinctNames, numbersOf } from '../frames/assemble.ts';
import { parsedFrameOf } from '../frames/named-fields.ts';
import { unitsByName } from '../frames/units.ts';
import type { Input } from '../input/input.ts';
import { checkSize } from '../limits.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { tableAxes } from './guess-axes.ts';

const SAMPLE_ROWS = 3000;
const PANDAS_INDEX = /^__index_level_\d+__$/;

/** The frame of a table whose coordinates are settled. */
export function tableFrame(
  input: Input,
  columns: ReadonlyMap<string, Column>,
  axes: Axes,
  kind: Description['kind'],
): ParsedFrame {
  const { frame, description } = parsedFrameOf(columns, axes, kind);
  const axisChoices = [...columns].filter(([, column]) => column.kind === 'number').map(([name]) => name);
  const units = description.kind === 'molecule' ? {} : unitsByName(input, frame, axes);
  return { frame, description: { ...description, ...units, axisChoices } };
}

function keptColumns(input: Input, given: readonly [string, Column?][]): Map<string, Column> {
  const kept = given.filter(([, column]) => column);
  const names = distinctNames(kept.map(([name]) => name.replace(PANDAS_INDEX, 'index')));
  checkSize(input.asWhole, kept[0]?.[1]?.values.length ?? 0, kept.length);
  const others = given.filter(([, column]) => !column).map(([name]) => name);
  if (others.length > 0)
    input.notices.add(`Left out ${list(others)}: a column holds one number or text a row.`);
  return new Map(kept.map(([, column], at) => [names[at], column as Column]));
}

/** A batch after the first. One whose positions are all null has no columns for their parts. */
export function laterTypedFrame(input: Input, given: readonly [string, Column?][], axes: Axes): ParsedFrame {
  const columns = keptColumns(input, given);
  const rows = [...columns.values()][0]?.values.length ?? 0;
  for (const axis of axes)
    if (axis !== NO_AXIS && !columns.has(axis)) columns.set(axis, asKind(undefined, 'number', rows));
  return parsedFrameOf(columns, axes, 'table');
}

/** The frame of a file whose columns have names and types of their own. */
export function typedTableFrame(
  input: Input,
  given: readonly [string, Column?][],
  options: ReadOptions,
): ParsedFrame {
  const columns = keptColumns(input, given);
  const numeric = new Map(
    [...columns]
      .filter(([, { kind }]) => kind === 'number')
      .map(([name, column]) => [name, numbersOf(column).subarray(0, SAMPLE_ROWS)]),
  );
  const axes = tableAxes(input, input.asWhole, [...columns.keys()], numeric, options.columns);
  const text = axes.find((axis) => columns.get(axis)?.kind === 'text');
  if (text) throw input.asWhole.fail(`the column ${quote(text)} holds text, and coordinates are numbers`);
  return tableFrame(input, columns, axes, 'table');
}
