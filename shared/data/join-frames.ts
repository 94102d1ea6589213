import { countUp, joinColumns, joinValues, pickRows, pickValues } from './columns.ts';
import type { Column, Frame } from './frame.ts';

/** A part's column as the whole frame has it: with missing values where it has none, and as text where others do. */
export function asKind(column: Column | undefined, kind: Column['kind'], count: number): Column {
  if (column) {
    const noText: Column = { kind: 'text', values: new Uint8Array(), labels: [] };
    return kind === 'text' && column.kind !== 'text' ? joinColumns([noText, column]) : column;
  }
  if (kind === 'number') return { kind, values: new Float32Array(count).fill(Number.NaN) };
  return { kind: 'text', values: new Uint8Array(count), labels: [''] };
}

/** The same balls, with their rows counted on from `firstRow`. */
export function numberRows(part: Frame, firstRow: number): Frame {
  return { ...part, rows: part.rows?.map((row) => row + firstRow) ?? countUp(part.x.length, firstRow) };
}

/** Some balls of a frame that has its rows numbered and no bonds. */
export function pickBalls({ x, y, z, columns, rows }: Frame, balls: Uint32Array): Frame {
  return {
    x: pickValues(x, balls),
    y: pickValues(y, balls),
    z: pickValues(z, balls),
    columns: new Map([...columns].map(([name, column]) => [name, pickRows(column, balls)])),
    rows: rows && pickValues(rows, balls),
  };
}

function joinBonds(parts: readonly Frame[]): Uint32Array {
  let end = 0;
  const lists = parts.map(({ x, bonds }) => {
    end += x.length;
    return bonds?.map((ball) => ball + end - x.length) ?? new Uint32Array();
  });
  return joinValues(lists) as Uint32Array;
}

/** The orders of lists of bonds that are laid end to end. A list without orders has single bonds. */
export function joinBondOrders(parts: readonly Pick<Frame, 'bonds' | 'bondOrders'>[]): Uint8Array {
  const lists = parts.map(
    ({ bonds = [], bondOrders }) => bondOrders ?? new Uint8Array(bonds.length / 2).fill(1),
  );
  return joinValues(lists) as Uint8Array;
}

/** One frame with the balls of parts whose rows are numbered, and the cell, time and values of the last. */
export function joinFrames(parts: readonly Frame[]): Frame {
  if (parts.length === 1) return parts[0];
  const kinds = new Map(parts.flatMap((part) => [...part.columns].map(([name, { kind }]) => [name, kind])));
  const joinColumn = (name: string, kind: Column['kind']): Column =>
    joinColumns(parts.map(({ x, columns }) => columns.get(name) ?? asKind(undefined, kind, x.length)));
  return {
    x: joinValues(parts.map(({ x }) => x)),
    y: joinValues(parts.map(({ y }) => y)),
    z: joinValues(parts.map(({ z }) => z)),
    columns: new Map([...kinds].map(([name, kind]) => [name, joinColumn(name, kind)])),
    bonds: parts.some(({ bonds }) => bonds) ? joinBonds(parts) : undefined,
    bondOrders: parts.some(({ bondOrders }) => bondOrders) ? joinBondOrders(parts) : undefined,
    rows: joinValues(parts.map(({ rows }) => rows as Uint32Array)) as Uint32Array,
    skipped: parts.reduce((sum, { skipped = 0 }) => sum + skipped, 0),
    cell: parts.at(-1)?.cell,
    time: parts.at(-1)?.time,
    values: parts.at(-1)?.values,
  };
}

/** One frame of parts whose rows follow one another, from `firstRow` on. */
export function chainFrames(parts: readonly Frame[], firstRow = 0): Frame {
  let end = firstRow;
  return joinFrames(
    parts.map((part) => {
      const numbered = numberRows(part, end);
      end += part.x.length + (part.skipped ?? 0);
      return numbered;
    }),
  );
}

/** Parts merge as a binary counter carries, so that they stay few and each ball is in few merges. */
export function shouldMerge(lastCount: number, addedCount: number, most: number): boolean {
  return lastCount < 2 * addedCount && lastCount + addedCount <= most;
}
