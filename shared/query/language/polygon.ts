import type { Polygon } from '../predicate.ts';
import { QueryError } from '../query-error.ts';
import { NUMBER, type Scanner } from './scanner.ts';

const START = /polygon\s*\(\s*\(/iy;
const COORDINATE = new RegExp(NUMBER, 'iy');
const WEIGHTS = 16;

function takeNumber(scanner: Scanner): number {
  const from = scanner.start();
  const value = Number(scanner.expect(COORDINATE, 'a number').replace('−', '-'));
  if (Math.abs(value) < 1e100) return value;
  throw new QueryError('This number is too large for a polygon.', { from, to: scanner.at });
}

/** Reads one ring of well-known text, as a GIS writes it, and then any camera that it was drawn through. */
export function takePolygon(scanner: Scanner): Polygon | undefined {
  const from = scanner.start();
  if (!scanner.take(START)) return undefined;
  const corners: number[] = [];
  do corners.push(takeNumber(scanner), takeNumber(scanner));
  while (scanner.take(/,/y));
  scanner.expect(/\)\s*\)/y, '"," or "))"');
  if (corners.length < 6) throw new QueryError('A polygon needs three corners.', { from, to: scanner.at });
  if (!scanner.take(/through\s*\(/iy)) return { kind: 'polygon', corners };
  const through = Array.from({ length: WEIGHTS }, () => takeNumber(scanner));
  scanner.expect(/\)/y, '")"');
  return { kind: 'polygon', corners, through };
}
