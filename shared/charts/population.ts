import { inOrder } from '../async/time-slices.ts';
import type { ColumnSummary, Piece } from '../data/dataset.ts';
import type { Column } from '../data/frame.ts';
import { fieldPiece } from '../query/data-source.ts';
import { matchPredicate, type QueryScope } from '../query/evaluate.ts';
import type { Mask } from '../query/masks.ts';
import { work } from '../query/matching/matcher.ts';
import type { Predicate } from '../query/predicate.ts';
import { findTerm, unknownColumn, vocabularyOf } from '../query/vocabulary.ts';

/** The balls that a statistic counts, and those of them that are selected. */
export interface Population extends QueryScope {
  counted: Predicate;
  chosen: Predicate;
}

/** What a ball is to a statistic. Tallies keep a slot for each. */
export const [LEFT_OUT, REST, SELECTED, STANDINGS] = [0, 1, 2, 3];

/** A column or an axis, by any name that a query knows it by. */
export function columnNamed({ frame, source }: QueryScope, name: string): ColumnSummary {
  const words = vocabularyOf(frame, source.dataset.description);
  const field = findTerm(words, name)?.field;
  const column = words.columns.find((term) => term.field === field);
  if (column) return column;
  throw unknownColumn({ ...words, aliases: [] }, name);
}

export function columnPieces({ source, frame }: QueryScope, name: string): (chunk: number) => Piece<Column> {
  return (chunk) => fieldPiece(source, frame, name, chunk);
}

async function standingOf(counted: Piece<Mask>, chosen: Piece<Mask>): Promise<Column> {
  const standing = await counted.load();
  if (!standing.includes(REST)) return { kind: 'number', values: new Uint8Array() };
  // Masks are padded to whole words, so four balls are added at once.
  const [words, others] = [standing, await chosen.load()].map(({ buffer }) => new Int32Array(buffer));
  for (let at = 0; at < words.length; at++) words[at] += words[at] & others[at];
  return { kind: 'number', values: standing };
}

/** The standing of each ball of a chunk. It is empty where none of them is counted. */
export function createStandings({
  signal,
  ...population
}: Population): (chunk: number) => Promise<Uint8Array> {
  // All the open charts share these through the cache, so one chart's signal must not stop them.
  const matches = [population.counted, population.chosen].map((predicate) =>
    matchPredicate(predicate, population),
  );
  return async (chunk) => {
    const [counted, chosen] = matches.map(({ mask }) => mask(chunk));
    const { values } = await population.source.load({
      key: `standing:${counted.key}:${chosen.key}`,
      load: () => standingOf(counted, chosen),
    });
    signal?.throwIfAborted();
    return values as Uint8Array;
  };
}

/** Each chunk that has counted balls, with its standings. A few chunks are held at a time. */
export async function* standings(
  population: Population,
): AsyncGenerator<[chunk: number, standing: Uint8Array]> {
  let chunk = 0;
  for await (const standing of inOrder(population.frame.chunks.length, createStandings(population))) {
    if (standing.length > 0) yield [chunk, standing];
    chunk++;
  }
}

/** Works through one column of every chunk. */
export async function scanColumn(
  scope: QueryScope,
  name: string,
  visit: (column: Column) => void,
): Promise<void> {
  const pieces = columnPieces(scope, name);
  for await (const column of inOrder(scope.frame.chunks.length, (chunk) => pieces(chunk).load()))
    await work(scope, () => visit(column));
}
