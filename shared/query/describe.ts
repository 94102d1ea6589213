import { POWERS } from '../chunks/decimals.ts';
import { columnValue } from '../data/columns.ts';
import type { ChunkedFrame } from '../data/dataset.ts';
import { IDS, listFields } from '../data/fields.ts';
import type { BallId, Column, Positions } from '../data/frame.ts';
import type { Vector } from '../projection/camera.ts';
import { mapAxes } from '../projection/vector.ts';
import { type DataSource, loadField } from './data-source.ts';

/** Every float32 is told from its neighbours by at most nine digits, and most decimals of six survive one. */
const FLOAT32_DIGITS = { least: 6, most: 9 };

/** Rounds to so many significant digits. */
export function toDigits(value: number, digits: number): number {
  const power = POWERS[digits - Math.floor(Math.log10(Math.abs(value))) - 1];
  // Dividing is several times quicker than going through text, which matters in a million-row export.
  return power ? Math.round(value * power) / power : Number(value.toPrecision(digits));
}

/** The shortest decimal that a float32 stands for: 0.1, and not 0.10000000149. */
function shortestDecimal(value: number): number {
  for (let digits = FLOAT32_DIGITS.least; digits <= FLOAT32_DIGITS.most; digits++) {
    const short = toDigits(value, digits);
    if (Math.fround(short) === value) return short;
  }
  return value;
}

/** A value as people should read it. A missing one is ''. */
export function readableValue(column: Column, ball: number): BallId {
  const value = columnValue(column, ball);
  if (typeof value === 'string' || Math.floor(value) === value) return value;
  if (Number.isNaN(value)) return '';
  return column.values instanceof Float32Array ? shortestDecimal(value) : value;
}

export function readablePosition({ x, y, z }: Positions, ball: number): Vector {
  return mapAxes((axis) => Number(readableValue({ kind: 'number', values: [x, y, z][axis] }, ball)));
}

export interface FoundBall {
  /** In its frame. */
  index: number;
  /** In the file's coordinates and precision. */
  position: Vector;
}

export interface BallFacts extends FoundBall {
  id: BallId;
  /** The file's columns, then the speed. */
  fields: [name: string, value: BallId][];
}

export async function describeBall(
  source: DataSource,
  frame: ChunkedFrame,
  index: number,
): Promise<BallFacts> {
  const chunk = frame.chunks.findIndex(({ first, count }) => index >= first && index < first + count);
  if (chunk < 0) throw new RangeError(`There is no ball ${index} among ${frame.count}.`);
  const ball = index - frame.chunks[chunk].first;
  const { description } = source.dataset;
  const names = listFields(frame, description)
    .filter((field) => frame.columns.includes(field) || !description.axes.includes(field.name))
    .map(({ name }) => name);
  const [positions, ids, columns] = await Promise.all([
    source.load(frame.positions(chunk)),
    loadField(source, frame, IDS, chunk),
    Promise.all(names.map((name) => loadField(source, frame, name, chunk))),
  ]);
  return {
    index,
    id: columnValue(ids, ball),
    position: readablePosition(positions, ball),
    fields: names.map((name, place) => [name, readableValue(columns[place], ball)]),
  };
}
