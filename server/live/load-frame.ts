import { joinColumns, joinValues, pickRows, pickValues } from '#shared/data/columns';
import type { ChunkedFrame, Piece } from '#shared/data/dataset';
import type { Column, Frame } from '#shared/data/frame';
import { extent } from '#shared/data/summary';

/** A stored frame or segment, whole and back in the order of its rows. */
export async function loadFrame(stored: ChunkedFrame): Promise<Frame> {
  async function loadAll<Data>(piece: (chunk: number) => Piece<Data>): Promise<Data[]> {
    const loaded: Data[] = [];
    for (const chunk of stored.chunks.keys()) loaded.push(await piece(chunk).load());
    return loaded;
  }

  const rowOfBall = Uint32Array.from(joinColumns(await loadAll(stored.rows)).values as ArrayLike<number>);
  const [firstRow, lastRow] = stored.count > 0 ? extent(rowOfBall) : [0, -1];
  const ballOfRow = new Int32Array(lastRow + 1 - firstRow).fill(-1);
  for (let ball = 0; ball < stored.count; ball++) ballOfRow[rowOfBall[ball] - firstRow] = ball;
  const order = ballOfRow.filter((ball) => ball >= 0);
  const placeOfBall = new Uint32Array(stored.count);
  for (let place = 0; place < order.length; place++) placeOfBall[order[place]] = place;

  const positions = await loadAll(stored.positions);
  const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) =>
    pickValues(joinValues(positions.map((chunk) => chunk[axis])), order),
  );
  const columns = new Map<string, Column>();
  for (const { name } of stored.columns) {
    columns.set(name, pickRows(joinColumns(await loadAll((chunk) => stored.column(name, chunk))), order));
  }
  const { skipped, cell, time, values } = stored;
  const bonds = (await stored.bonds?.load())?.map((ball) => placeOfBall[ball]);
  return {
    x,
    y,
    z,
    columns,
    bonds,
    bondOrders: await stored.bondOrders?.load(),
    cell,
    time,
    values,
    skipped,
    rows: lastRow >= stored.count ? pickValues(rowOfBall, order) : undefined,
  };
}
