import { pickRows, pickValues } from './columns.ts';
import type { Coordinates, Frame } from './frame.ts';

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
  const placed: Frame = {
    ...frame,
    x: pickValues(x, rows),
    y: pickValues(y, rows),
    z: pickValues(z, rows),
    columns: new Map([...frame.columns].map(([name, column]) => [name, pickRows(column, rows)])),
    rows,
    skipped: x.length - count,
  };
  const { bonds, bondOrders } = frame;
  if (bonds) {
    const isKept = (bond: number): boolean =>
      newIndex[bonds[2 * bond]] >= 0 && newIndex[bonds[2 * bond + 1]] >= 0;
    placed.bonds = bonds.filter((_, end) => isKept(end >> 1)).map((ball) => newIndex[ball]);
    placed.bondOrders = bondOrders?.filter((_, bond) => isKept(bond));
  }
  return placed;
}

function allFinite(values: Coordinates): boolean {
  for (let index = 0, { length } = values; index < length; index++)
    if (!Number.isFinite(values[index])) return false;
  return true;
}
