import { pickRows } from '#shared/data/columns';
import type { Coordinates, Frame } from '#shared/data/frame';

/** Leaves out the rows whose coordinates are not finite. The others keep their row numbers. */
export function skipUnplaced(frame: Frame): Frame {
  const { x, y, z } = frame;
  if (allFinite(x) && allFinite(y) && allFinite(z)) return frame;
  const newIndex = new Int32Array(x.length);
  let count = 0;
  for (let row = 0; row < x.length; row++) {
    newIndex[row] =
      Number.isFinite(x[row]) && Number.isFinite(y[row]) && Number.isFinite(z[row]) ? count++ : -1;
  }
  const rows = new Uint32Array(count);
  for (let row = 0; row < x.length; row++) if (newIndex[row] >= 0) rows[newIndex[row]] = row;
  const pick = (values: Coordinates): Coordinates =>
    pickRows({ kind: 'number', values }, rows).values as Coordinates;
  const placed: Frame = {
    ...frame,
    x: pick(x),
    y: pick(y),
    z: pick(z),
    columns: new Map([...frame.columns].map(([name, column]) => [name, pickRows(column, rows)])),
    rows,
    skipped: x.length - count,
  };
  if (frame.bonds) {
    placed.bonds = frame.bonds
      .filter((ball, end, bonds) => newIndex[ball] >= 0 && newIndex[bonds[end ^ 1]] >= 0)
      .map((ball) => newIndex[ball]);
  }
  return placed;
}

function allFinite(values: Coordinates): boolean {
  for (let index = 0; index < values.length; index++) if (!Number.isFinite(values[index])) return false;
  return true;
}
