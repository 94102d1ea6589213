import { countUp, joinColumns, joinValues } from './columns.ts';
import type { Column, Frame } from './frame.ts';

/** A part's column, or missing values where it has none by that name. */
export function columnOrBlank(part: Frame, name: string, kind: Column['kind']): Column {
  const column = part.columns.get(name);
  if (column) return column;
  if (kind === 'number') return { kind, values: new Float32Array(part.x.length).fill(Number.NaN) };
  return { kind: 'text', values: new Uint8Array(part.x.length), labels: [''] };
}

/** A part's rows, counted on from the rows of the parts before it. */
export function rowsFrom(part: Frame, firstRow: number): Uint32Array {
  return part.rows?.map((row) => row + firstRow) ?? countUp(part.x.length, firstRow);
}

/** Where each part's balls and rows start, and after them the totals. */
export function startsOf(parts: readonly Frame[]): { ball: number; row: number }[] {
  const starts = [{ ball: 0, row: 0 }];
  for (const [at, { x, skipped = 0 }] of parts.entries()) {
    starts.push({ ball: starts[at].ball + x.length, row: starts[at].row + x.length + skipped });
  }
  return starts;
}

export function joinBonds(parts: readonly Frame[]): Uint32Array {
  const starts = startsOf(parts);
  const lists = parts.map(
    ({ bonds }, at) => bonds?.map((ball) => ball + starts[at].ball) ?? new Uint32Array(),
  );
  return joinValues(lists) as Uint32Array;
}

/** The orders of lists of bonds that are laid end to end. A list without orders has single bonds. */
export function joinBondOrders(parts: readonly Pick<Frame, 'bonds' | 'bondOrders'>[]): Uint8Array {
  const lists = parts.map(
    ({ bonds = [], bondOrders }) => bondOrders ?? new Uint8Array(bonds.length / 2).fill(1),
  );
  return joinValues(lists) as Uint8Array;
}

/** One frame with the balls of all the parts, and the cell, time and values of the last. */
export function joinFrames(parts: readonly Frame[]): Frame {
  if (parts.length === 1) return parts[0];
  const starts = startsOf(parts);
  const skipped = starts[parts.length].row - starts[parts.length].ball;
  const kinds = new Map(parts.flatMap((part) => [...part.columns].map(([name, { kind }]) => [name, kind])));
  const joinColumn = (name: string, kind: Column['kind']): Column =>
    joinColumns(parts.map((part) => columnOrBlank(part, name, kind)));
  return {
    x: joinValues(parts.map(({ x }) => x)),
    y: joinValues(parts.map(({ y }) => y)),
    z: joinValues(parts.map(({ z }) => z)),
    columns: new Map([...kinds].map(([name, kind]) => [name, joinColumn(name, kind)])),
    bonds: parts.some(({ bonds }) => bonds) ? joinBonds(parts) : undefined,
    bondOrders: parts.some(({ bondOrders }) => bondOrders) ? joinBondOrders(parts) : undefined,
    rows:
      skipped > 0
        ? (joinValues(parts.map((part, at) => rowsFrom(part, starts[at].row))) as Uint32Array)
        : undefined,
    skipped,
    cell: parts.at(-1)?.cell,
    time: parts.at(-1)?.time,
    values: parts.at(-1)?.values,
  };
}
