import type { Description } from '#shared/balls/description';
import type { Column } from '#shared/balls/frame';
import { list, type Place } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import type { Reading, ReadOptions } from '../reader.ts';
import { type Axes, frameOf } from './assemble.ts';
import { chosenAxes, guessNotice, namedAxes } from './axes.ts';
import { guessRoles } from './roles.ts';

/** Picks the coordinates among the named fields of a scan or an array. */
export function fieldAxes(
  input: Input,
  place: Place,
  names: readonly string[],
  { columns }: ReadOptions,
): Axes {
  if (columns) return chosenAxes(place, names, columns);
  const found = namedAxes(names);
  if (!found) throw place.fail(`none of the fields ${list(names)} are x, y and z; name three with --columns`);
  if (!found.sure) input.notices.add(guessNotice(found.axes));
  return found.axes;
}

/** A frame whose columns say by their names what they mean. */
export function readingOf(
  columns: ReadonlyMap<string, Column>,
  axes: Axes,
  kind: Description['kind'],
): Reading {
  const frame = frameOf(columns, axes);
  return { frame, description: { kind, axes: [...axes], ...guessRoles(frame.columns) } };
}
