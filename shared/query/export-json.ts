import { allInOrder, inTurn } from '../async/time-slices.ts';
import { joinDistinct, pickRows } from '../data/columns.ts';
import type { ChunkedFrame } from '../data/dataset.ts';
import { IDS, numbersOf } from '../data/fields.ts';
import type { BallId, Column } from '../data/frame.ts';
import type { BallSet } from './ball-set.ts';
import { type DataSource, loadField } from './data-source.ts';
import { readableValue } from './describe.ts';
import { pieceOf } from './matching/matcher.ts';
import { type QueryField, ROWS } from './predicate.ts';
import { rankRows } from './rank-rows.ts';

const VALUES_PER_PIECE = 32_768;

/** Some balls in the file's order. A missing number is null, and an integer too long for a number is text. */
export interface BallTable {
  ids: BallId[];
  columns: Record<string, (BallId | null)[]>;
}

/** The places of distinct rows, in the order of the rows. */
function inOrderOfRows(given: ArrayLike<number>, fileRows: number): Uint32Array {
  const rows = Uint32Array.from(given);
  const rowCount = rankRows([rows], fileRows);
  const places = new Uint32Array(rowCount);
  for (let place = 0; place < rows.length; place++) places[rows[place]] = place + 1;
  let filled = 0;
  for (let row = 0; row < rowCount; row++) if (places[row] > 0) places[filled++] = places[row] - 1;
  return places.subarray(0, filled);
}

function listValues(column: Column, places: Uint32Array): string {
  const values = new Array<BallId>(places.length);
  for (let at = 0; at < values.length; at++) {
    const value = readableValue(column, places[at]);
    // JSON writes NaN as null.
    values[at] = value === '' && column.kind !== 'text' ? Number.NaN : value;
  }
  return JSON.stringify(values);
}

/**
 * The members of a `BallTable` as JSON, without the braces round them. It holds one column at a time. Without
 * `names`, the only member is `rows`: each ball's row in the file.
 */
export async function* exportMembers(
  source: DataSource,
  frame: ChunkedFrame,
  balls: BallSet,
  names?: readonly string[],
): AsyncGenerator<string> {
  const members = await allInOrder(frame.chunks.length, (chunk) => loadField(source, frame, balls, chunk));

  async function gather(field: QueryField): Promise<Column> {
    const parts = await allInOrder(members.length, async (chunk) => {
      const places = members[chunk].values as Uint32Array;
      if (places.length === 0) return [];
      const column = await pieceOf({ source, frame }, field, chunk).load();
      return [await inTurn(() => pickRows(column, places))];
    });
    // A text that comes twice does no harm in a column that is only listed.
    return joinDistinct(parts.flat());
  }

  const order = inOrderOfRows(numbersOf(await gather(ROWS)), frame.count + frame.skipped);

  async function* list(name: string, field: QueryField): AsyncGenerator<string> {
    const column = await gather(field);
    yield `${JSON.stringify(name)}:[`;
    for (let first = 0; first < order.length; first += VALUES_PER_PIECE) {
      const places = order.subarray(first, first + VALUES_PER_PIECE);
      const values = await inTurn(() => listValues(column, places));
      yield (first > 0 ? ',' : '') + values.slice(1, -1);
    }
    yield ']';
  }

  if (!names) return yield* list('rows', ROWS);
  yield* list('ids', IDS);
  yield ',"columns":{';
  for (const [place, name] of names.entries()) {
    if (place > 0) yield ',';
    yield* list(name, name);
  }
  yield '}';
}
