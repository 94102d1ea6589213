/** Three rows, each the factors of x, y and z and then a shift. */
export type Operation = number[];

const TERM = /([-+]?)(?:(\d*\.?\d+)(?:\/(\d+))?\*?)?([xyz]?)/gy;

/** Reads `-x+1/2, y, 0.5-z`. */
export function parseOperation(text: string): Operation | undefined {
  const rows = text
    .slice(0, 200)
    .toLowerCase()
    .replace(/[\s'"]/g, '')
    .split(',')
    .slice(0, 3);
  const operation = new Array<number>(12).fill(0);
  let isWhole = rows.length === 3;
  for (const [axis, row] of rows.entries()) {
    const terms = [...row.matchAll(TERM)].filter(([, , number, , letter]) => number || letter);
    isWhole &&= /[xyz]/.test(row) && terms.map(([term]) => term).join('') === row;
    for (const [, sign, number = '1', divisor = '1', letter] of terms)
      operation[4 * axis + (letter ? 'xyz'.indexOf(letter) : 3)] += Number(sign + number) / Number(divisor);
  }
  return isWhole && operation.every(Number.isFinite) ? operation : undefined;
}

/** `inner` acts first. */
export function compose(outer: Operation, inner: Operation): Operation {
  return outer.map((value, index) => {
    const [row, column] = [index - (index % 4), index % 4];
    const turned =
      outer[row] * inner[column] + outer[row + 1] * inner[4 + column] + outer[row + 2] * inner[8 + column];
    return turned + (column === 3 ? value : 0);
  });
}
