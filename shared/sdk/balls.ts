import { ARRAY_TYPES } from '../chunks/column-layout.ts';
import { pickRows, pickValues, textColumn } from '../data/columns.ts';
import type { Description, Roles } from '../data/description.ts';
import {
  AROMATIC,
  type Cell,
  type Column,
  type Coordinates,
  type Frame,
  type FrameValues,
  type NumberArray,
} from '../data/frame.ts';
import { skipUnplaced } from '../data/skip-unplaced.ts';
import { BallroomError } from '../protocol/errors.ts';
import { checkBalls } from './arguments.ts';

export type Numbers = NumberArray | readonly number[];
export type Values = Numbers | BigInt64Array | BigUint64Array | readonly string[] | readonly bigint[];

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
  /** One for each bond: 1, 2, 3, or 1.5 for an aromatic one. */
  bondOrders?: Numbers;
  cell?: Cell;
  time?: number;
  timeUnit?: Description['timeUnit'];
  /** Numbers of the whole frame, such as its energy, which can be charted over time. */
  values?: FrameValues;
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

function invalid(cause: string): BallroomError {
  return new BallroomError('invalid', cause);
}

const isWide = (value: unknown): boolean => typeof value === 'bigint' && BigInt.asIntN(64, value) === value;

export function toColumn(values: Values): Column {
  if (values instanceof BigInt64Array || values instanceof BigUint64Array) return { kind: 'bigint', values };
  if (Object.values(ARRAY_TYPES).some((type) => values instanceof type)) {
    return { kind: 'number', values: values as NumberArray };
  }
  const list = values as readonly unknown[];
  if (list.length > 0 && list.every(isWide))
    return { kind: 'bigint', values: BigInt64Array.from(list as bigint[]) };
  if (list.some((value) => typeof value === 'string' || typeof value === 'bigint')) {
    return textColumn(list.length, (at) => `${list[at] ?? ''}`);
  }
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
  throw invalid(
    `"${name}" has ${length} values; expected ${count * each}, ${each} for each of ${count} balls.`,
  );
}

function axesOf(balls: Balls): Coordinates[] {
  if ('positions' in balls && balls.positions) {
    const count = Math.ceil(balls.positions.length / 3);
    checkLength('positions', balls.positions, count, 3);
    const positions = toCoordinates(balls.positions);
    return [0, 1, 2].map((axis) => pickValues(positions, everyThird(axis, count)));
  }
  if (!('x' in balls && balls.x && balls.y && balls.z))
    throw invalid('Balls need "positions", or "x", "y" and "z".');
  checkLength('y', balls.y, balls.x.length);
  checkLength('z', balls.z, balls.x.length);
  return [balls.x, balls.y, balls.z].map(toCoordinates);
}

function bondsOf(ends: Numbers, count: number): Uint32Array {
  const isRow = (end: number): boolean => Number.isInteger(end) && end >= 0 && end < count;
  if (ends.length % 2 === 0 && ends.every(isRow)) return Uint32Array.from(ends);
  throw invalid(`"bonds" must hold pairs of rows below ${count}.`);
}

function bondOrdersOf(orders: Numbers, { length }: Numbers = []): Uint8Array {
  const isOrder = (order: number): boolean => [1, 1.5, 2, 3].includes(order);
  if (orders.length * 2 === length && orders.every(isOrder))
    return Uint8Array.from(orders, (order) => (order === 1.5 ? AROMATIC : order));
  throw invalid(`"bondOrders" must hold 1, 1.5, 2 or 3 for each of the ${length / 2} bonds.`);
}

/** A value that is not finite is a missing one. */
function finiteValues(values: FrameValues): FrameValues {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => Number.isFinite(value)));
}

/** Checks a script's arrays and gives them Ballroom's own shape. The result may share memory with them. */
export function toFrame(balls: Balls): { frame: Frame; description: Description } {
  checkBalls(balls);
  const { frame, description } = assembleFrame(balls);
  return { frame: skipUnplaced(frame), description };
}

/** For fields whose kinds have been checked. The frame may still hold balls without a place. */
export function assembleFrame(balls: Balls): { frame: Frame; description: Description } {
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
      if (columns.has(name)) throw invalid(`"${field}" gives the column "${name}", so "columns" cannot.`);
      columns.set(name, names.length === 1 ? column : pickRows(column, everyThird(at, x.length)));
    }
    Object.assign(roles, fieldRoles);
  }
  const kind = balls.kind ?? (balls.elements ? 'molecule' : 'particles');
  const [unit, colourMax] = [balls.unit ?? undefined, balls.colours ? 255 : undefined];
  const timeUnit = balls.timeUnit ?? undefined;
  return {
    frame: {
      x,
      y,
      z,
      columns,
      bonds: balls.bonds ? bondsOf(balls.bonds, x.length) : undefined,
      bondOrders: balls.bondOrders ? bondOrdersOf(balls.bondOrders, balls.bonds ?? undefined) : undefined,
      cell: balls.cell ?? undefined,
      time: balls.time ?? undefined,
      values: balls.values ? finiteValues(balls.values) : undefined,
    },
    description: { kind, axes: ['x', 'y', 'z'], unit, timeUnit, roles, colourMax, notices: [] },
  };
}
