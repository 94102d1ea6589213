import { LRUCache } from 'lru-cache';
import { decodeColumns } from './codec.ts';
import { corrupt } from './container.ts';
import type { ChunkedFrame, Dataset, Piece, ReadBlob } from './dataset.ts';
import { AROMATIC, type Column, type Coordinates } from './frame.ts';
import { chunksOf } from './levels.ts';
import { decodePage, type Page, readManifest, type StoredColumn } from './manifest.ts';

/** Enough for playback to run across the end of one page while scrubbing returns to another. */
const PAGES_KEPT = 8;

export function toCoordinates(column: Column | undefined): Coordinates {
  const values = column?.values;
  if (values instanceof Float32Array || values instanceof Float64Array) return values;
  throw corrupt('coordinates are not floating-point numbers');
}

export function toBonds(column: Column | undefined, ballCount: number): Uint32Array {
  const ends = column?.values;
  if (ends instanceof Uint32Array && ends.length % 2 === 0 && ends.every((end) => end < ballCount))
    return ends;
  throw corrupt('bonds do not join pairs of its balls');
}

export function toBondOrders(column: Column | undefined): Uint8Array {
  const orders = column?.values;
  if (orders instanceof Uint8Array && orders.every((order) => order >= 1 && order <= AROMATIC)) return orders;
  throw corrupt(`bond orders are not from 1 to ${AROMATIC}`);
}

function openFrame(page: Page, index: number, readBlob: ReadBlob): ChunkedFrame {
  const stored = page.frames[index];
  if (!stored || [...stored.columns, stored.rows, stored.ids].some((place) => place >= page.columns.length)) {
    throw corrupt('its manifest lacks a frame or a column');
  }
  const { positions, bonds, bondOrders, columns, rows, ids, ...summary } = stored;
  const chunks = chunksOf(summary.count);
  const listed = columns.map((place) => page.columns[place]);

  function piece<Data>(hashes: string[], chunk: number, convert: (columns: Column[]) => Data): Piece<Data> {
    const key = hashes[chunk];
    if (key === undefined) throw corrupt(`its manifest lacks chunk ${chunk}`);
    async function load(signal?: AbortSignal): Promise<Data> {
      const decoded = decodeColumns(await readBlob(key, signal));
      const { count } = chunks[chunk];
      if (decoded.length === 0 || decoded.some(({ values }) => values.length !== count)) {
        throw corrupt(`chunk ${key} does not hold ${count} balls`);
      }
      return convert(decoded);
    }
    return { key, load };
  }

  function columnPiece(column: StoredColumn, chunk: number): Piece<Column> {
    return piece(column.chunks, chunk, ([values]) => values);
  }

  function wholePiece<Data>(
    key: string | undefined,
    convert: (column: Column) => Data,
  ): Piece<Data> | undefined {
    if (key === undefined) return undefined;
    return { key, load: async (signal) => convert(decodeColumns(await readBlob(key, signal))[0]) };
  }

  return {
    ...summary,
    columns: listed,
    chunks,
    positions: (chunk) =>
      piece(positions, chunk, ([x, y, z]) => ({
        x: toCoordinates(x),
        y: toCoordinates(y),
        z: toCoordinates(z),
      })),
    column(name, chunk) {
      const column = listed.find((candidate) => candidate.name === name);
      if (!column) throw new RangeError(`This frame has no column "${name}".`);
      return columnPiece(column, chunk);
    },
    ids: (chunk) => columnPiece(page.columns[ids], chunk),
    rows: (chunk) => columnPiece(page.columns[rows], chunk),
    bonds: wholePiece(bonds, (ends) => toBonds(ends, summary.count)),
    bondOrders: wholePiece(bondOrders, toBondOrders),
  };
}

/** Opens a stored layer by its manifest. Nothing else is fetched until it is asked for. */
export async function openDataset(hash: string, readBlob: ReadBlob, signal?: AbortSignal): Promise<Dataset> {
  const { description, pages, lastPage } = await readManifest(hash, readBlob, signal);
  const frameCount = pages.reduce((sum, page) => sum + page.frameCount, lastPage.frames.length);
  const kept = new LRUCache<string, Page>({
    max: PAGES_KEPT,
    // Several frames wait on one page, so neither a caller's signal nor its eviction may cancel it.
    ignoreFetchAbort: true,
    fetchMethod: async (pageHash) => decodePage(await readBlob(pageHash)),
  });

  async function frame(index: number): Promise<ChunkedFrame> {
    if (!(index >= 0 && index < frameCount))
      throw new RangeError(`There is no frame ${index} among ${frameCount}.`);
    let within = index;
    for (const page of pages) {
      if (within < page.frameCount) return openFrame(await kept.forceFetch(page.hash), within, readBlob);
      within -= page.frameCount;
    }
    return openFrame(lastPage, within, readBlob);
  }

  return { description, frameCount, frame };
}
