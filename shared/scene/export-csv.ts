import { columnValue, joinColumns, pickRows } from '../balls/columns.ts';
import type { Column } from '../balls/frame.ts';
import { findColumn, numbersOf } from '../style/fields.ts';
import { CSV_BYTE_ORDER_MARK, csvCell, csvRow } from './csv.ts';
import { readableValue } from './describe.ts';
import { markedBalls } from './gather-ids.ts';
import { createIdFinder } from './id-finder.ts';
import type { Plan } from './plan.ts';
import { allInOrder, inTurn } from './turns.ts';

const ROWS_PER_PIECE = 1024;

/** The chosen balls of each chunk: their rows in the file, their coordinates, then the named columns. */
async function gatherColumns({ frame, recipe }: Plan, ids: Column, names: string[]): Promise<Column[][]> {
  const { load } = recipe.source;
  const find = await inTurn(() => createIdFinder(ids));
  const parts = await allInOrder(frame.chunks.length, async (chunk) => {
    const chunkIds = await load(frame.ids(chunk));
    const balls = await inTurn(() =>
      markedBalls(new Uint8Array(find(chunkIds).map((row) => Number(row >= 0)))),
    );
    if (balls.length === 0) return [];
    const [{ x, y, z }, rows, columns] = await Promise.all([
      load(frame.positions(chunk)),
      load(frame.rows(chunk)),
      Promise.all(names.map((name) => load(frame.column(name, chunk)))),
    ]);
    const axes = [x, y, z].map((values): Column => ({ kind: 'number', values }));
    return [await inTurn(() => [rows, ...axes, ...columns].map((column) => pickRows(column, balls)))];
  });
  return parts.flat();
}

/** The order that puts distinct rows back as the file had them. */
function fileOrder(rows: Column): Uint32Array {
  const numbers = numbersOf(rows);
  let last = 0;
  for (let place = 0; place < numbers.length; place++) last = Math.max(last, numbers[place]);
  const placesFromOne = new Uint32Array(last + 1);
  for (let place = 0; place < numbers.length; place++) placesFromOne[numbers[place]] = place + 1;
  const order = new Uint32Array(numbers.length);
  for (let row = 0, filled = 0; row <= last; row++)
    if (placesFromOne[row] > 0) order[filled++] = placesFromOne[row] - 1;
  return order;
}

function createCellWriter(column: Column): (place: number) => string {
  if (column.kind === 'bigint') return (place) => String(columnValue(column, place));
  if (column.kind === 'number') return (place) => String(readableValue(column, place));
  const cells: (string | undefined)[] = new Array(column.labels.length);
  return (place) => {
    const label = column.values[place];
    cells[label] ??= csvCell(column.labels[label]);
    return cells[label];
  };
}

/** In the file's order. The first column is the file's id or, where it has none, the data row counted from 0. */
export async function* exportBalls(plan: Plan, ids: Column): AsyncGenerator<string> {
  const { frame } = plan;
  const { axes, roles } = plan.recipe.source.dataset.description;
  const idName = findColumn(frame, roles.id)?.name;
  const others = frame.columns
    .map(({ name }) => name)
    .filter((name) => name !== idName && !axes.includes(name));
  const parts = await gatherColumns(plan, ids, idName === undefined ? others : [...others, idName]);
  let rowName = 'row';
  while ([...axes, ...others].includes(rowName)) rowName = `_${rowName}`;
  yield CSV_BYTE_ORDER_MARK + csvRow([idName ?? rowName, ...axes, ...others]);
  if (parts.length === 0) return;
  const columns = await allInOrder(parts[0].length, (at) =>
    inTurn(() => joinColumns(parts.map((part) => part[at]))),
  );
  const order = await inTurn(() => fileOrder(columns[0]));
  const written = idName === undefined ? columns : [...columns.slice(-1), ...columns.slice(1, -1)];
  const writers = written.map(createCellWriter);
  for (let start = 0; start < order.length; start += ROWS_PER_PIECE) {
    const places = Array.from(order.subarray(start, start + ROWS_PER_PIECE));
    yield await inTurn(() =>
      places.map((place) => `${writers.map((write) => write(place)).join(',')}\r\n`).join(''),
    );
  }
}
