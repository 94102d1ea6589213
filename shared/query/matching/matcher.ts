import { inTurn } from '../../async/time-slices.ts';
import type { ChunkedFrame, Piece } from '../../data/dataset.ts';
import type { Subset } from '../../data/fields.ts';
import type { Column } from '../../data/frame.ts';
import { type DataSource, fieldPiece } from '../data-source.ts';
import type { Mask } from '../masks.ts';
import { type QueryField, ROWS } from '../predicate.ts';

/** What a query is asked of. */
export interface QueryScope {
  source: DataSource;
  frame: ChunkedFrame;
  /** What `selected` stands for: the balls in any of these. */
  selected?: readonly Subset[];
  /** The name of the assembly through whose copies `within` reaches. */
  assembly?: string | false;
  signal?: AbortSignal;
}

/** One node of a predicate, made ready for a frame. It loads nothing until it is asked for a mask. */
export interface Matcher {
  /** Whether a chunk's mask needs no other chunk. */
  local: boolean;
  /** Whether it reads coordinates. */
  spatial: boolean;
  /** Names all the data that the chunk's mask comes from. */
  inputs(chunk: number): string;
  /** Whether a chunk's bounds alone rule out any match in it. */
  misses?(chunk: number): boolean;
  /** A mask that the caller may change. Where `wanted` is 0, it need not be right. */
  mark(chunk: number, wanted?: Mask): Promise<Mask>;
}

export function pieceOf({ source, frame }: QueryScope, field: QueryField, chunk: number): Piece<Column> {
  if (field !== ROWS) return fieldPiece(source, frame, field, chunk);
  const rows = frame.rows(chunk);
  return { key: rows.key, load: () => source.load(rows) };
}

/** Runs a short piece of work when it is its turn, unless the query has been given up by then. */
export function work<Result>({ signal }: QueryScope, run: () => Result): Promise<Result> {
  return inTurn(run, signal);
}
