import { pickRows, pickValues, textColumn } from '../data/columns.ts';
import type { Description, Roles } from '../data/description.ts';
import type { Cell, Column, Coordinates, Frame, NumberArray } from '../data/frame.ts';

export type Numbers = NumberArray | readonly number[];
export type Values = Numbers | BigInt64Array | BigUint64Array | readonly string[];

/** One moment of a layer. Every list has an entry for each ball, or three where it says so. */
export type Balls = ({ /** x, y and z in turn. */ positions: Numbers } | Record<'x' | 'y' | 'z', Numbers>) & {
  /** Lasting names, by which notes and selections follow balls from frame to frame. By default, the rows. */
  ids?: Values;
  radii?: Numbers;
  /** Red, green and blue in turn, from 0 to 255. */
  colours?: Numbers;
  /** x, y and z in turn. They give the column `speed`. */
  velocities?: Numbers;
  /** Symbols such as `Fe`, which make the layer a molecule. */
  elements?: readonly string[];
  /** The classes to colour by at first. */
  types?: Values;
  /** Anything else to colour, size, filter or search by. */
  columns?: Readonly<Record<string, Values>>;
  /** Pairs of rows. */
  bonds?: Numbers;
  cell?: Cell;
  time?: number;
  /** Decides the default look. */
  kind?: Description['kind'];
  /** Of length, shown with measurements. */
  unit?: string;
};

/** The columns that each field of `Balls` becomes, by role. */
const FIELDS = {
  ids: { id: 'id' },
  radii: { radius: 'radius' },
  colours: { red: 'red', green: 'green', blue: 'blue' },
  velocities: { velocityX: 'vx', velocityY: 'vy', velocityZ: 'vz' },
  elements: { element: 'element' },
  types: { category: 'type' },
} as const satisfies Record<string, Roles>;

function toColumn(values: Values): Column {
  if (values instanceof BigInt64Array || values instanceof BigUint64Array) return { kind: 'bigint', values };
  if (ArrayBuffer.isView(values)) return { kind: 'number', values };
  if (values.some((value) => typeof value === 'string'))
    return textColumn(values.length, (at) => `${values[at]}`);
  return { kind: 'number', values: toCoordinates(values as Numbers) };
}

function toCoordinates(values: Numbers): Coordinates {
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  return Float64Array.from(values, (value) => value ?? Number.NaN);
}

function everyThird(first: number, count: number): Uint32Array {
  const rows = new Uint32Array(count);
  for (let at = 0; at < count; at++) rows[at] = 3 * at + first;
  return rows;
}

function checkLength(name: string, { length }: { length: number }, count: number, each = 1): void {
  if (length === count * each) return;
  throw new RangeError(
    `"${name}" has ${length} values; expected ${count * each}, ${each} for each of ${count} balls.`,
  );
}

function axesOf(balls: Balls): Coordinates[] {
  if ('positions' in balls) {
    const count = Math.ceil(balls.positions.length / 3);
    checkLength('positions', balls.positions, count, 3);
    const positions = toCoordinates(balls.positions);
    return [0, 1, 2].map((axis) => pickValues(positions, everyThird(axis, count)));
  }
  if (!(balls.x && balls.y && balls.z)) throw new TypeError('Balls need "positions", or "x", "y" and "z".');
  checkLength('y', balls.y, balls.x.length);
  checkLength('z', balls.z, balls.x.length);
  return [balls.x, balls.y, balls.z].map(toCoordinates);
}

function bondsOf(ends: Numbers, count: number): Uint32Array {
  const bonds = Uint32Array.from(ends);
  if (bonds.length % 2 === 0 && bonds.every((end) => end < count)) return bonds;
  throw new RangeError(`"bonds" must hold pairs of rows below ${count}.`);
}

/** Leaves out balls without a finite position. The others keep their rows, and so their identity. */
function withoutGaps(frame: Frame): Frame {
  const { x, y, z } = frame;
  const places = new Int32Array(x.length);
  let count = 0;
  for (let at = 0; at < x.length; at++) places[at] = x[at] * 0 + y[at] * 0 + z[at] * 0 === 0 ? count++ : -1;
  if (count === x.length) return frame;
  const rows = new Uint32Array(count);
  for (let at = 0; at < x.length; at++) if (places[at] >= 0) rows[places[at]] = at;
  return {
    ...frame,
    x: pickValues(x, rows),
    y: pickValues(y, rows),
    z: pickValues(z, rows),
    columns: new Map([...frame.columns].map(([name, column]) => [name, pickRows(column, rows)])),
    bonds: frame.bonds
      ?.filter((end, at, ends) => places[end] >= 0 && places[ends[at ^ 1]] >= 0)
      .map((end) => places[end]),
    rows,
    skipped: x.length - count,
  };
}

/** Checks a script's arrays and gives them Ballroom's own shape. The result may share memory with them. */
export function toFrame(balls: Balls): { frame: Frame; description: Description } {
  const [x, y, z] = axesOf(balls);
  const columns = new Map<string, Column>();
  for (const [name, values] of Object.entries(balls.columns ?? {})) {
    checkLength(name, values, x.length);
    columns.set(name, toColumn(values));
  }
  const roles: Roles = {};
  for (const [field, fieldRoles] of Object.entries(FIELDS)) {
    const values = balls[field as keyof typeof FIELDS];
    if (!values) continue;
    const names = Object.values(fieldRoles);
    checkLength(field, values, x.length, names.length);
    const column = toColumn(values);
    for (const [at, name] of names.entries()) {
      columns.set(name, names.length === 1 ? column : pickRows(column, everyThird(at, x.length)));
    }
    Object.assign(roles, fieldRoles);
  }
  const { cell, time, unit, kind = balls.elements ? 'molecule' : 'particles' } = balls;
  return {
    frame: withoutGaps({
      x,
      y,
      z,
      columns,
      bonds: balls.bonds && bondsOf(balls.bonds, x.length),
      cell,
      time,
    }),
    description: { kind, axes: ['x', 'y', 'z'], unit, roles, colourMax: balls.colours && 255, notices: [] },
  };
}
