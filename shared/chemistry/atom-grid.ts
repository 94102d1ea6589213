import type { Steps } from '../async/steps.ts';

const PART = 65_536;

interface Grid {
  /** Atoms in the order of their cells. */
  order: Uint32Array;
  /** Where each cell's atoms start in `order`. */
  starts: Uint32Array;
  /** From a cell to the next along y, and along z. */
  row: number;
  sheet: number;
}

export function boundsOf(positions: Float32Array): [min: Float64Array, max: Float64Array] {
  const [min, max] = [new Float64Array(3).fill(Infinity), new Float64Array(3).fill(-Infinity)];
  for (let at = 0, axis = 0; at < positions.length; at++, axis = axis === 2 ? 0 : axis + 1) {
    if (positions[at] < min[axis]) min[axis] = positions[at];
    if (positions[at] > max[axis]) max[axis] = positions[at];
  }
  return [min, max];
}

/** Does a range in parts. */
export function* inParts(count: number, work: (first: number, end: number) => void): Steps<void> {
  for (let first = 0; first < count; first += PART) yield work(first, Math.min(count, first + PART));
}

/**
 * Cells wrap round, so the grid's size follows the number of atoms however far apart they lie. No side is under
 * `least` cells, which keeps a search that wide from meeting a cell twice.
 */
export function* buildGrid(positions: Float32Array, reach: number, least: number): Steps<Grid> {
  const count = positions.length / 3;
  const [min, max] = boundsOf(positions);
  yield;
  const sides = [0, 1, 2].map((axis) =>
    Math.min(2 ** 20, Math.floor((max[axis] - min[axis]) / reach) + least),
  );
  while (sides[0] * sides[1] * sides[2] > 2 * count + least ** 3) {
    const longest = sides.indexOf(Math.max(...sides));
    sides[longest] = Math.max(least, Math.floor(sides[longest] * 0.8));
  }
  const [row, sheet, size] = [sides[0], sides[0] * sides[1], sides[0] * sides[1] * sides[2]];
  const cells = new Uint32Array(count);
  const starts = new Uint32Array(size + 2);
  const order = new Uint32Array(count);
  yield* inParts(count, (first, end) => {
    for (let atom = first; atom < end; atom++) {
      const x = Math.floor((positions[3 * atom] - min[0]) / reach);
      const y = Math.floor((positions[3 * atom + 1] - min[1]) / reach);
      const z = Math.floor((positions[3 * atom + 2] - min[2]) / reach);
      const cell = x + y * row + z * sheet;
      cells[atom] = cell < size ? cell : cell % size;
      starts[cells[atom] + 2]++;
    }
  });
  yield* inParts(size, (first, end) => {
    for (let cell = first + 2; cell < end + 2; cell++) starts[cell] += starts[cell - 1];
  });
  yield* inParts(count, (first, end) => {
    for (let atom = first; atom < end; atom++) order[starts[cells[atom] + 1]++] = atom;
  });
  return { order, starts, row, sheet };
}
