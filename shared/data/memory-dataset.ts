import { type Arrangement, idColumnOf, renumberBonds } from './arrangement.ts';
import { countUp, pickRows } from './columns.ts';
import type { ChunkedFrame, Dataset, Piece } from './dataset.ts';
import type { Description } from './description.ts';
import type { Column, Coordinates, Frame } from './frame.ts';
import { hilbertOrder } from './hilbert.ts';
import { areUnique } from './id-finder.ts';
import { chunksOf, cutRun } from './levels.ts';
import { medianStep, summariseFrame } from './summary.ts';

let framesSeen = 0;

function uniqueIds(frame: Frame, description: Description): Column | undefined {
  const ids = idColumnOf(frame, description);
  return ids && areUnique(ids) ? ids : undefined;
}

/** A frame in memory as chunks: in the order and levels of a stored one if it is arranged, and else as it is. */
export function chunkFrame(frame: Frame, description: Description, arrangement?: Arrangement): ChunkedFrame {
  const { x, y, z, columns, bonds, bondOrders, rows } = frame;
  const order = arrangement?.order;
  const chunks = order ? chunksOf(x.length) : cutRun(0, x.length);
  const name = `memory-${framesSeen++}`;
  let spacing = arrangement?.spacing;
  let named: Pick<Arrangement, 'ids'> | undefined = arrangement;

  function take(column: Column, chunk: number): Column {
    const { first, count } = chunks[chunk];
    if (order) return pickRows(column, order.subarray(first, first + count));
    return { ...column, values: column.values.subarray(first, first + count) } as Column;
  }

  function rowsOf(chunk: number): Column {
    const { first, count } = chunks[chunk];
    if (rows) return take({ kind: 'number', values: rows }, chunk);
    return { kind: 'number', values: order?.subarray(first, first + count) ?? countUp(count, first) };
  }

  function piece<Data>(chunk: number, what: string, load: () => Data): Piece<Data> {
    return { key: `${name}/${chunk}/${what}`, load: async () => load() };
  }

  return {
    ...summariseFrame(frame),
    // It takes a sort, and a frame that is only queried is never asked.
    get spacing(): number {
      spacing ??= medianStep(frame, hilbertOrder(frame, description.scale), description.scale);
      return spacing;
    },
    chunks,
    positions(chunk) {
      const along = (values: Coordinates): Coordinates =>
        take({ kind: 'number', values }, chunk).values as Coordinates;
      return piece(chunk, 'positions', () => ({ x: along(x), y: along(y), z: along(z) }));
    },
    column(columnName, chunk) {
      const column = columns.get(columnName);
      if (!column) throw new RangeError(`This frame has no column "${columnName}".`);
      return piece(chunk, `column/${columnName}`, () => take(column, chunk));
    },
    ids: (chunk) =>
      piece(chunk, 'ids', () => {
        named ??= { ids: uniqueIds(frame, description) };
        return named.ids ? take(named.ids, chunk) : rowsOf(chunk);
      }),
    rows: (chunk) => piece(chunk, 'rows', () => rowsOf(chunk)),
    bonds: bonds && { key: `${name}/bonds`, load: async () => (order ? renumberBonds(bonds, order) : bonds) },
    bondOrders: bondOrders && { key: `${name}/orders`, load: async () => bondOrders },
  };
}

export function stillDataset(frame: ChunkedFrame, description: Description): Dataset {
  return { description, frameCount: 1, frame: async () => frame };
}

export function datasetOfFrame(frame: Frame, description: Description, arrangement?: Arrangement): Dataset {
  return stillDataset(chunkFrame(frame, description, arrangement), description);
}
