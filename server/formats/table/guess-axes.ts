import { NO_AXIS } from '#shared/data/description';
import { list, type Place } from '../format-error.ts';
import type { Axes } from '../frames/assemble.ts';
import { CHOOSE_AXES, chosenAxes, guessNotice, namedAxes, plainName } from '../frames/axes.ts';
import { FEWEST_COUNTED } from '../frames/bare-columns.ts';
import { holdsLabels } from '../frames/roles.ts';
import type { Input } from '../input/input.ts';

const COUNTER = /^(.* )?(id|index|unnamed 0|row|no)$/;

/** The coordinates of a table. `numeric` has the first values of each column that holds numbers. */
export function tableAxes(
  input: Input,
  place: Place,
  names: readonly string[],
  numeric: ReadonlyMap<string, ArrayLike<number>>,
  wanted: Axes | undefined,
): Axes {
  if (wanted) return chosenAxes(place, names, wanted);
  const byName = namedAxes(names);
  if (byName?.sure) return byName.axes;
  const [x, y, z = NO_AXIS] = namedAxes([...numeric.keys()])?.axes ?? measurements(numeric);
  if (y === undefined) {
    throw place.fail(
      `two or three columns of numbers are needed for x, y and z, and the columns are ${list(names)}; ${CHOOSE_AXES}`,
    );
  }
  if (numeric.size > 2 || z !== NO_AXIS) input.notices.add(guessNotice([x, y, z]));
  return [x, y, z];
}

/** Labels and row numbers serve as coordinates only where there is nothing else, as on a grid. */
function measurements(numeric: ReadonlyMap<string, ArrayLike<number>>): string[] {
  const given = [...numeric].filter(([name]) => !COUNTER.test(plainName(name)));
  const measured = given.filter(([name, values]) => !holdsLabels(name, values) && !countsRows(values));
  return (measured.length >= 2 ? measured : given).map(([name]) => name);
}

function countsRows(values: ArrayLike<number>): boolean {
  const isNext = (value: number, row: number): boolean => value === values[0] + row;
  return values.length > FEWEST_COUNTED && [0, 1].includes(values[0]) && Array.from(values).every(isNext);
}
