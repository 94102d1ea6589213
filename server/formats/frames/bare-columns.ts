import { XYZ } from './assemble.ts';
import { areNumbered, wholeClasses } from './roles.ts';

type Values = readonly number[];

/** Fewer numbers may run 1, 2, 3 by chance. */
export const FEWEST_COUNTED = 10;

/**
 * Names the columns of a table without a header, by what scanners, surveyors and analysts write. `columns` has its
 * first values and `later` some from further down. `fewestAxes` is 3 where the file's name promises so many.
 */
export function nameBareColumns(
  columns: readonly Values[],
  later: readonly Values[] = [],
  fewestAxes = 3,
): string[] {
  const names = columns.map(() => '');
  const numeric = [...columns.keys()].filter((column) => columns[column].some(Number.isFinite));
  const valuesAt = (at: number): Values => columns[numeric[at]];
  const classesAt = (at: number): number[] => wholeClasses([...valuesAt(at), ...(later[numeric[at]] ?? [])]);
  const areScattered = (from: number, count: number): boolean =>
    from + count <= numeric.length &&
    numeric.slice(from, from + count).every((column) => isScattered(columns[column]));
  const isLabel = (at: number): boolean => {
    const classes = classesAt(at);
    return classes.length > 1 && classes.length * 2 <= valuesAt(at).length && areNumbered(classes);
  };
  const setAside = (at: number, name: string): void => {
    names[numeric.splice(at, 1)[0]] = name;
  };
  if (
    numeric.length > fewestAxes &&
    numeric[0] === 0 &&
    isCounter(valuesAt(0)) &&
    new Set(valuesAt(1)).size > 1
  ) {
    const isSure =
      [0, 1].includes(valuesAt(0)[0]) && (valuesAt(0).length > FEWEST_COUNTED || areScattered(1, 2));
    if (numeric.length > 3 || isSure) setAside(0, 'index');
  }
  // Whole numbers beside scattered decimals measure nothing. On a grid they may, and there nothing is scattered.
  if (areScattered(1, 3) && valuesAt(0).every(Number.isInteger))
    setAside(0, new Set(valuesAt(0)).size === valuesAt(0).length && !names[0] ? 'index' : 'label');
  else if (numeric.length === 3 && fewestAxes === 2) {
    if (areScattered(0, 2) && isLabel(2)) setAside(2, 'label');
    else if (areScattered(1, 2) && isLabel(0)) setAside(0, 'label');
  }
  const name = (from: number, given: readonly string[]): void => {
    for (const [index, column] of numeric.slice(from, from + given.length).entries())
      names[column] = given[index];
  };
  const triple = (from: number): Values[] => numeric.slice(from, from + 3).map((column) => columns[column]);
  name(0, XYZ);
  for (let from = 3; from < numeric.length; ) {
    const left = numeric.length - from;
    // PTS puts intensity before colour.
    const intensityFirst =
      from === 3 && left % 3 === 1 && (left === 1 || isColour(triple(4)) || isNormal(triple(4)));
    const given = intensityFirst
      ? ['intensity']
      : left >= 3 && !names.includes('nx') && isNormal(triple(from))
        ? ['nx', 'ny', 'nz']
        : left >= 3 && !names.includes('red') && isColour(triple(from))
          ? ['red', 'green', 'blue']
          : [''];
    name(from, given);
    from += given.length;
  }
  return names;
}

function isCounter(values: Values): boolean {
  return (
    values.length > 2 &&
    Number.isInteger(values[0]) &&
    values.every((value, row) => value === values[0] + row)
  );
}

/** Decimals that follow one another in uneven steps, as those of a grid do not. */
function isScattered(values: Values): boolean {
  const steps = values.slice(1).map((value, row) => (value - values[row]).toPrecision(2));
  return !values.every(Number.isInteger) && new Set(steps).size > Math.min(6, steps.length / 2);
}

function isNormal([x, y, z]: readonly Values[]): boolean {
  const lengths = x.map((value, row) => Math.hypot(value, y[row], z[row]));
  return lengths.some(Boolean) && lengths.every((length) => length === 0 || Math.abs(length - 1) < 0.02);
}

function isColour(channels: readonly Values[]): boolean {
  const values = channels.flat();
  return (
    values.every((value) => value >= 0 && value <= 1) ||
    values.every((value) => Number.isInteger(value) && value >= 0 && value <= 65535)
  );
}
