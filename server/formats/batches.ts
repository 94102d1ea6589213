import { CHUNK_BALLS } from '#shared/data/levels';
import type { Place } from './format-error.ts';
import { checkSize, checkStillSize } from './limits.ts';
import type { ReadOptions } from './reader.ts';

/** Balls times columns. Wide rows come in shorter batches, so that each takes about the same memory. */
const BATCH_VALUES = 24 * 2 ** 20;

/** Some of a frame's rows, which a reader holds at one time. */
export interface Batch {
  first: number;
  count: number;
  total: number;
  /** Whether more of the frame's rows follow. */
  unfinished: boolean;
}

export function asBatch(rows: Batch | number): Batch {
  return typeof rows === 'number' ? { first: 0, count: rows, total: rows, unfinished: false } : rows;
}

export function rowsInBatch(columns: number, { batchRows }: Pick<ReadOptions, 'batchRows'>): number {
  if (batchRows === undefined) return Infinity;
  return Math.min(batchRows, Math.max(CHUNK_BALLS, Math.floor(BATCH_VALUES / columns)));
}

/** At least one batch, for a still whose number of rows is known. */
export function* batchesOf(
  place: Place,
  total: number,
  columns: number,
  options: ReadOptions,
): Generator<Batch> {
  const length = Math.min(total, rowsInBatch(columns, options));
  checkSize(place, length, columns);
  checkStillSize(place, total);
  for (let first = 0; first === 0 || first < total; first += length || 1)
    yield { first, count: Math.min(length, total - first), total, unfinished: first + length < total };
}
