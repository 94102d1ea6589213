import { XYZ } from './assemble.ts';

type Values = readonly number[];

/** Names the columns of a table without a header, from its first values, by what scanners and surveyors write. */
export function nameBareColumns(columns: readonly Values[]): string[] {
  const names = columns.map(() => '');
  let numeric = [...columns.keys()].filter((column) => columns[column].some(Number.isFinite));
  if (
    numeric.length > 3 &&
    numeric[0] === 0 &&
    isCounter(columns[0]) &&
    new Set(columns[numeric[1]]).size > 1
  ) {
    names[0] = 'index';
    numeric = numeric.slice(1);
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
