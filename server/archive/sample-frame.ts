import { columnValue, joinColumns, joinValues, pickRows, pickValues } from '#shared/data/columns';
import type { Chunk, ChunkedFrame, Piece } from '#shared/data/dataset';
import type { BallId, Column, Frame } from '#shared/data/frame';
import { GROWTH } from '#shared/data/levels';
import { seededRandom } from '#shared/data/random';

export interface Sample {
  /** From 0 to 1. */
  share: number;
  /** Balls that stay in any case, because something is pinned to them. */
  pinned: ReadonlySet<BallId>;
  /** Whether the same balls must be drawn from every frame, which takes reading all of each. */
  lasting: boolean;
}

/** A number from 0 to 1 that looks random, and is always the same for an id. */
function lotOf(id: BallId): number {
  let mixed = typeof id === 'number' ? id | 0 : 0;
  if (typeof id === 'string') for (const sign of id) mixed = Math.imul(mixed, 31) + sign.charCodeAt(0);
  return seededRandom(mixed)();
}

/**
 * The share of a chunk's balls that stay. Where it lies, it takes the sample from one ball in `GROWTH * stride` to
 * one in `stride`, so a still needs only its coarser chunks.
 */
function chanceIn({ level, stride }: Chunk, { share, lasting }: Sample): number {
  if (lasting) return share;
  const coarser = level === 0 ? 0 : 1 / (GROWTH * stride);
  return (share - coarser) / (1 / stride - coarser);
}

/** The chosen balls' places in each chunk that has any. A frame that has balls keeps one. */
async function choose(stored: ChunkedFrame, sample: Sample): Promise<Map<number, number[]>> {
  const chosen = new Map<number, number[]>();
  for (const chunk of stored.chunks.keys()) {
    const chance = chanceIn(stored.chunks[chunk], sample);
    if (chance <= 0 && sample.pinned.size === 0) continue;
    const ids = await stored.ids(chunk).load();
    const places: number[] = [];
    for (let place = 0; place < ids.values.length; place++) {
      const id = columnValue(ids, place);
      if (chance >= 1 || lotOf(id) < chance || sample.pinned.has(id)) places.push(place);
    }
    if (places.length > 0) chosen.set(chunk, places);
  }
  return chosen.size > 0 ? chosen : new Map(stored.count > 0 ? [[0, [0]]] : []);
}

/** The bonds that have both ends among `balls`, which are the frame's indices in their new order. */
async function bondsAmong(stored: ChunkedFrame, balls: Uint32Array): Promise<Partial<Frame>> {
  const [ends, orders] = [await stored.bonds?.load(), await stored.bondOrders?.load()];
  if (!ends) return {};
  const placeOf = new Int32Array(stored.count).fill(-1);
  for (const [place, ball] of balls.entries()) placeOf[ball] = place;
  const isKept = (bond: number): boolean => placeOf[ends[2 * bond]] >= 0 && placeOf[ends[2 * bond + 1]] >= 0;
  return {
    bonds: ends.filter((_, at) => isKept(at >> 1)).map((ball) => placeOf[ball]),
    bondOrders: orders?.filter((_, bond) => isKept(bond)),
  };
}

/** An even sample of a stored frame, in the order of its rows. Its balls keep their rows, and so their ids. */
export async function sampleFrame(stored: ChunkedFrame, sample: Sample): Promise<Frame> {
  const chosen = [...(await choose(stored, sample))];
  async function gather(piece: (chunk: number) => Piece<Column>): Promise<Column> {
    const parts: Column[] = [];
    for (const [chunk, places] of chosen) parts.push(pickRows(await piece(chunk).load(), places));
    return joinColumns(parts);
  }

  const rows = Uint32Array.from((await gather(stored.rows)).values as ArrayLike<number>);
  const order = rows.map((_, at) => at).sort((a, b) => rows[a] - rows[b]);
  const positions: Frame['x'][][] = [];
  for (const [chunk, places] of chosen) {
    const { x, y, z } = await stored.positions(chunk).load();
    positions.push([x, y, z].map((axis) => pickValues(axis, places)));
  }
  const [x, y, z] = [0, 1, 2].map((axis) =>
    pickValues(joinValues(positions.map((part) => part[axis])), order),
  );
  const columns = new Map<string, Column>();
  for (const { name } of stored.columns)
    columns.set(name, pickRows(await gather((chunk) => stored.column(name, chunk)), order));
  const balls = chosen.flatMap(([chunk, places]) =>
    places.map((place) => stored.chunks[chunk].first + place),
  );
  const bonds = await bondsAmong(stored, pickValues(Uint32Array.from(balls), order));
  const { cell, time, values } = stored;
  // Rows that were left out count as skipped, as every reader of `rows` expects.
  const skipped = stored.count + stored.skipped - order.length;
  return {
    x,
    y,
    z,
    columns,
    ...bonds,
    cell,
    time,
    values,
    skipped,
    rows: skipped > 0 ? pickValues(rows, order) : undefined,
  };
}
