import { joinValues } from './columns.ts';
import type { Chunk, ChunkedFrame, FrameFacts, Piece } from './dataset.ts';
import type { Column } from './frame.ts';
import { asKind, joinBondOrders } from './join-frames.ts';

/** Some of a frame's balls, in chunks of their own. Its bonds count from its own first ball. */
export interface Segment extends Omit<ChunkedFrame, keyof FrameFacts | 'column'> {
  /** Without data where the segment lacks the column. */
  column(name: string, chunk: number): Piece<Column | undefined>;
}

interface Placed {
  segment: Segment;
  /** Among the segment's chunks. */
  own: number;
  chunk: Chunk;
}

export function asSegment(frame: ChunkedFrame): Segment {
  const { chunks, positions, ids, rows, bonds, bondOrders } = frame;
  const column: Segment['column'] = (name, chunk) =>
    frame.columns.some((summary) => summary.name === name)
      ? frame.column(name, chunk)
      : { key: `blank/${chunks[chunk].count}`, load: async () => undefined };
  return { chunks, positions, ids, rows, bonds, bondOrders, column };
}

function joinBonds(
  segments: readonly Segment[],
  placed: readonly Placed[],
): Pick<Segment, 'bonds' | 'bondOrders'> {
  const bonded = segments.filter(({ bonds }) => bonds);
  if (bonded.length === 0) return {};
  const starts = bonded.map((segment) =>
    placed.flatMap((place) => (place.segment === segment ? place.chunk.first : [])),
  );
  const key = bonded.map(({ bonds, bondOrders }, at) => [bonds?.key, bondOrders?.key, starts[at]]).join('/');

  async function loadBonds(signal?: AbortSignal): Promise<Uint32Array> {
    const lists = bonded.map(async ({ bonds, chunks }, at) =>
      ((await bonds?.load(signal)) ?? new Uint32Array()).map((ball) => {
        const own = chunks.findLastIndex(({ first }) => first <= ball);
        return starts[at][own] + ball - chunks[own].first;
      }),
    );
    return joinValues(await Promise.all(lists)) as Uint32Array;
  }

  async function loadOrders(signal?: AbortSignal): Promise<Uint8Array> {
    const lists = bonded.map(async ({ bonds, bondOrders }) => ({
      bonds: await bonds?.load(signal),
      bondOrders: await bondOrders?.load(signal),
    }));
    return joinBondOrders(await Promise.all(lists));
  }

  return {
    bonds: { key: `${key}/bonds`, load: loadBonds },
    bondOrders: bonded.some(({ bondOrders }) => bondOrders)
      ? { key: `${key}/orders`, load: loadOrders }
      : undefined,
  };
}

/**
 * One frame of the segments' chunks, coarsest first. Chunks keep their keys when further segments are added.
 * A column that is named as `idName` takes the place of the segments' own ids.
 */
export function joinSegments(segments: readonly Segment[], facts: FrameFacts, idName?: string): ChunkedFrame {
  const placed: Placed[] = segments
    .flatMap((segment) => segment.chunks.map((chunk, own) => ({ segment, own, chunk: { ...chunk } })))
    .sort((a, b) => a.chunk.level - b.chunk.level);
  let first = 0;
  for (const { chunk } of placed) {
    chunk.first = first;
    first += chunk.count;
  }

  function column(name: string, chunk: number): Piece<Column> {
    const kind = facts.columns.find((summary) => summary.name === name)?.kind;
    if (!kind) throw new RangeError(`This frame has no column "${name}".`);
    const { segment, own } = placed[chunk];
    const { key, load } = segment.column(name, own);
    return {
      key: `${key}/${kind}`,
      load: async (signal) => asKind(await load(signal), kind, segment.chunks[own].count),
    };
  }

  return {
    ...facts,
    ...joinBonds(segments, placed),
    chunks: placed.map(({ chunk }) => chunk),
    positions: (chunk) => placed[chunk].segment.positions(placed[chunk].own),
    ids: (chunk) =>
      idName === undefined ? placed[chunk].segment.ids(placed[chunk].own) : column(idName, chunk),
    rows: (chunk) => placed[chunk].segment.rows(placed[chunk].own),
    column,
  };
}
