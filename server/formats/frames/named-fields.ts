import { type Description, isFlat, type Roles } from '#shared/data/description';
import type { Column, Frame } from '#shared/data/frame';
import { list, type Place } from '../format-error.ts';
import type { Input } from '../input/input.ts';
import type { ParsedFrame, ReadOptions } from '../reader.ts';
import { type Axes, extreme, frameOf } from './assemble.ts';
import { CHOOSE_AXES, chosenAxes, guessNotice, namedAxes } from './axes.ts';
import { guessRoles } from './roles.ts';

/** In ångströms: the atoms of a gas are nearer than this. */
const MOST_SPACING = 50;

/** Picks the coordinates among the named fields of a scan or an array. */
export function fieldAxes(
  input: Input,
  place: Place,
  names: readonly string[],
  { columns }: ReadOptions,
): Axes {
  if (columns) return chosenAxes(place, names, columns);
  const found = namedAxes(names);
  if (!found) throw place.fail(`none of the fields ${list(names)} are x, y and z; ${CHOOSE_AXES}`);
  if (!found.sure && names.length > 2) input.notices.add(guessNotice(found.axes));
  return found.axes;
}

/** A frame whose columns say by their names what they mean. */
export function parsedFrameOf(
  columns: ReadonlyMap<string, Column>,
  axes: Axes,
  kind: Description['kind'],
): ParsedFrame {
  const frame = frameOf(columns, axes);
  const guessed = guessRoles(frame.columns, kind);
  const spatial = looksAtomic(frame, guessed.roles) ? 'molecule' : kind;
  return { frame, description: { kind: isFlat({ axes }) ? 'table' : spatial, axes: [...axes], ...guessed } };
}

/** Whether to draw balls with elements as atoms, whose radii are in ångströms. Ore samples have elements too. */
function looksAtomic({ x, y, z }: Frame, { element, radius, diameter }: Roles): boolean {
  if (!element || radius || diameter) return false;
  const reach = Math.max(...[x, y, z].map((values) => extreme(values, 1) - extreme(values, -1)));
  return x.length < 2 || (reach > 0.1 && reach < MOST_SPACING * Math.cbrt(x.length));
}
