import { type Arrangement, arrange, renumberBonds } from '../data/arrangement.ts';
import { pickRows, pickValues } from '../data/columns.ts';
import type { ChunkedFrame, Dataset, Piece } from '../data/dataset.ts';
import type { Description } from '../data/description.ts';
import type { Column, Frame } from '../data/frame.ts';
import { chunksOf } from '../data/levels.ts';
import { summariseColumn, summarisePositions } from '../data/summary.ts';

let framesSeen = 0;

/**
 * A live frame in the order and levels of a stored one, so that renderers can cull it and thin it. The order
 * of the frame before serves for as long as the balls stay near their neighbours.
 */
export function arrangeLive(
  frame: Frame,
  description: Description,
  earlier?: Arrangement,
): { dataset: Dataset; arrangement: Arrangement } {
  const { x, y, z, columns, bonds, bondOrders, rows, cell, time, values, skipped = 0 } = frame;
  const idName = description.roles.id;
  const arrangement = arrange(frame, idName === undefined ? undefined : columns.get(idName), earlier);
  const { order, spacing, ids } = arrangement;
  const chunks = chunksOf(order.length);
  const name = `live-${framesSeen++}`;

  function piece<Data>(chunk: number, what: string, pick: (run: Uint32Array) => Data): Piece<Data> {
    const { first, count } = chunks[chunk];
    return { key: `${name}/${chunk}/${what}`, load: async () => pick(order.subarray(first, first + count)) };
  }

  function rowsOf(run: Uint32Array): Column {
    return { kind: 'number', values: rows ? pickValues(rows, run) : run };
  }

  const chunked: ChunkedFrame = {
    count: order.length,
    skipped,
    ...summarisePositions(frame),
    spacing,
    cell,
    time,
    values,
    columns: [...columns].map(([columnName, column]) => summariseColumn(columnName, column)),
    chunks,
    positions: (chunk) =>
      piece(chunk, 'positions', (run) => ({
        x: pickValues(x, run),
        y: pickValues(y, run),
        z: pickValues(z, run),
      })),
    column(columnName, chunk) {
      const column = columns.get(columnName);
      if (!column) throw new RangeError(`This frame has no column "${columnName}".`);
      return piece(chunk, `column/${columnName}`, (run) => pickRows(column, run));
    },
    ids: (chunk) => piece(chunk, 'ids', (run) => (ids ? pickRows(ids, run) : rowsOf(run))),
    rows: (chunk) => piece(chunk, 'rows', rowsOf),
    bonds: bonds && { key: `${name}/bonds`, load: async () => renumberBonds(bonds, order) },
    bondOrders: bondOrders && { key: `${name}/orders`, load: async () => bondOrders },
  };
  return { dataset: { description, frameCount: 1, frame: async () => chunked }, arrangement };
}
