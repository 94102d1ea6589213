import { joinValues } from '../data/columns.ts';
import type { ChunkedFrame, Dataset } from '../data/dataset.ts';
import type { Frame } from '../data/frame.ts';
import { columnOrBlank, joinBondOrders, joinFrames } from '../data/join-frames.ts';
import { CHUNK_BALLS } from '../data/levels.ts';
import { datasetOfParts } from '../data/memory-dataset.ts';
import { mergeSummaries } from '../data/summary.ts';
import { joinBoxes } from '../projection/box.ts';

/** Joins small parts as a binary counter carries, so that chunks stay few and most of them keep their keys. */
export function addPart(parts: readonly Frame[], added: Frame): Frame[] {
  const last = parts.at(-1);
  if (!last || last.x.length >= 2 * added.x.length || last.x.length + added.x.length > CHUNK_BALLS) {
    return [...parts, added];
  }
  return addPart(parts.slice(0, -1), joinFrames([last, added]));
}

function emptyFrame(count: number, skipped: number): Frame {
  const zeros = new Float32Array(count);
  return { x: zeros, y: zeros, z: zeros, columns: new Map(), skipped };
}

function stackBonds(fresh: ChunkedFrame, stored: ChunkedFrame): ChunkedFrame['bonds'] {
  if (!fresh.bonds && !stored.bonds) return undefined;
  return {
    key: `${fresh.bonds?.key}/${fresh.count}/${stored.bonds?.key}`,
    async load(signal): Promise<Uint32Array> {
      const [added, earlier] = await Promise.all([fresh.bonds?.load(signal), stored.bonds?.load(signal)]);
      const lists = [added, earlier?.map((ball) => ball + fresh.count)];
      return joinValues(lists.filter((ends) => ends !== undefined)) as Uint32Array;
    },
  };
}

function stackBondOrders(fresh: ChunkedFrame, stored: ChunkedFrame): ChunkedFrame['bondOrders'] {
  if (!fresh.bondOrders && !stored.bondOrders) return undefined;
  return {
    key: [fresh, stored].map(({ bonds, bondOrders }) => `${bonds?.key}/${bondOrders?.key}`).join('/'),
    async load(signal): Promise<Uint8Array> {
      const lists = [fresh, stored].map(async ({ bonds, bondOrders }) => ({
        bonds: await bonds?.load(signal),
        bondOrders: await bondOrders?.load(signal),
      }));
      return joinBondOrders(await Promise.all(lists));
    },
  };
}

/** Fresh balls come first, since they are all at level 0 and chunks go in order of level. */
function stack(fresh: ChunkedFrame, stored: ChunkedFrame): ChunkedFrame {
  const summaries = [...stored.columns, ...fresh.columns];
  const columns = [...new Set(summaries.map(({ name }) => name))].map((name) =>
    mergeSummaries(summaries.filter((summary) => summary.name === name)),
  );
  function within<Data>(chunk: number, take: (frame: ChunkedFrame, chunk: number) => Data): Data {
    return chunk < fresh.chunks.length ? take(fresh, chunk) : take(stored, chunk - fresh.chunks.length);
  }
  return {
    count: fresh.count + stored.count,
    skipped: fresh.skipped - stored.count,
    bounds: joinBoxes([stored.bounds, (fresh.count > 0 ? fresh : stored).bounds]),
    core: joinBoxes([stored.core, (fresh.count > 0 ? fresh : stored).core]),
    spacing: stored.spacing,
    cell: fresh.cell,
    time: fresh.time,
    values: fresh.values,
    columns,
    chunks: [
      ...fresh.chunks,
      ...stored.chunks.map((chunk) => ({ ...chunk, first: chunk.first + fresh.count })),
    ],
    bonds: stackBonds(fresh, stored),
    bondOrders: stackBondOrders(fresh, stored),
    positions: (chunk) => within(chunk, (frame, at) => frame.positions(at)),
    ids: (chunk) => within(chunk, (frame, at) => frame.ids(at)),
    rows: (chunk) => within(chunk, (frame, at) => frame.rows(at)),
    column: (name, chunk) =>
      within(chunk, (frame, at) => {
        const kind = columns.find((column) => column.name === name)?.kind;
        if (!kind || frame.columns.some((column) => column.name === name)) return frame.column(name, at);
        const { count } = frame.chunks[at];
        return {
          key: `blank/${kind}/${count}`,
          load: async () => columnOrBlank(emptyFrame(count, 0), name, kind),
        };
      }),
  };
}

/** An accumulating layer: what is stored, which still loads coarse to fine, and the parts added since. */
export async function withParts(base: Dataset, parts: readonly Frame[]): Promise<Dataset> {
  const stored = await base.frame(0);
  // Rows are ids, so the parts' rows count on from the stored ones.
  const earlierRows = emptyFrame(0, stored.count + stored.skipped);
  const frame = stack(await datasetOfParts([earlierRows, ...parts], base.description).frame(0), stored);
  return { description: base.description, frameCount: 1, frame: async () => frame };
}
