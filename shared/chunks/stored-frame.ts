import type { Chunk, ChunkedFrame, Piece, ReadBlob } from '../data/dataset.ts';
import type { Column } from '../data/frame.ts';
import { asSegment, joinSegments, type Segment } from '../data/join-segments.ts';
import { chunksOf } from '../data/levels.ts';
import type { Box } from '../projection/camera.ts';
import { keyOfChunk, readChunk } from './chunk-references.ts';
import { decodeColumns } from './codec.ts';
import { toBondOrders, toBonds, toCoordinates } from './column-layout.ts';
import { corrupt } from './container.ts';
import type { Page, StoredColumn, StoredSegment } from './manifest.ts';

export interface Readers {
  readBlob: ReadBlob;
  readPage(hash: string): Promise<Page>;
}

function boxAt(boxes: readonly number[] | undefined, chunk: number): Box | undefined {
  const [minX, maxX, minY, maxY, minZ, maxZ] = boxes?.slice(6 * chunk, 6 * chunk + 6) ?? [];
  return maxZ === undefined ? undefined : { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

function openBonds(
  { count, bonds, bondOrders }: Pick<StoredSegment, 'count' | 'bonds' | 'bondOrders'>,
  readBlob: ReadBlob,
): Pick<ChunkedFrame, 'bonds' | 'bondOrders'> {
  function piece<Data>(
    reference: string | undefined,
    convert: (column: Column) => Data,
  ): Piece<Data> | undefined {
    if (reference === undefined) return undefined;
    return {
      key: keyOfChunk(reference),
      load: async (signal) => convert(decodeColumns(await readChunk(reference, readBlob, signal))[0]),
    };
  }
  return { bonds: piece(bonds, (ends) => toBonds(ends, count)), bondOrders: piece(bondOrders, toBondOrders) };
}

/** The page that lists its chunks is read with the first of them, so a manifest stays small. */
function openSegment(stored: StoredSegment, readers: Readers, namedByRow: boolean): Segment {
  const { hash, boxes, rows } = stored;
  const chunks = chunksOf(stored.count, stored.lent).map(
    (chunk, at): Chunk => ({
      ...chunk,
      level: stored.level + chunk.level,
      stride: stored.stride * chunk.stride,
      bounds: boxAt(boxes, at),
      ids: namedByRow ? rows : undefined,
    }),
  );

  function piece<Data>(what: string, chunk: number, take: (frame: ChunkedFrame) => Piece<Data>): Piece<Data> {
    async function load(signal?: AbortSignal): Promise<Data> {
      const page = await readers.readPage(hash);
      const [{ count, lent = 0, segments } = { count: -1 }] = page.frames;
      if (segments || count !== stored.count || lent !== stored.lent)
        throw corrupt(`${hash} is not its segment`);
      return take(openFrame(page, 0, readers)).load(signal);
    }
    return { key: `${hash}/${chunk}/${what}`, load };
  }

  const rowsAt = (chunk: number): Piece<Column> => piece('rows', chunk, (frame) => frame.rows(chunk));
  return {
    ...openBonds(stored, readers.readBlob),
    chunks,
    positions: (chunk) => piece('positions', chunk, (frame) => frame.positions(chunk)),
    column: (name, chunk) => piece(`column/${name}`, chunk, (frame) => asSegment(frame).column(name, chunk)),
    rows: rowsAt,
    ids: rowsAt,
  };
}

export function openFrame(page: Page, index: number, readers: Readers): ChunkedFrame {
  const stored = page.frames[index];
  if (!stored || [...stored.columns, stored.rows, stored.ids].some((place) => place >= page.columns.length)) {
    throw corrupt('its manifest lacks a frame or a column');
  }
  const { positions, boxes, lent, segments, bonds, bondOrders, columns, rows, ids, ...summary } = stored;
  const listed = columns.map((place) => page.columns[place]);
  const facts = { ...summary, columns: listed };
  if (segments) {
    const idName = ids === rows ? undefined : page.columns[ids].name;
    return joinSegments(
      segments.map((segment) => openSegment(segment, readers, ids === rows)),
      facts,
      idName,
    );
  }
  const chunks = chunksOf(summary.count, lent).map((chunk, at) => ({ ...chunk, bounds: boxAt(boxes, at) }));

  function piece<Data>(
    references: string[],
    chunk: number,
    convert: (columns: Column[]) => Data,
  ): Piece<Data> {
    if (references[chunk] === undefined) throw corrupt(`its manifest lacks chunk ${chunk}`);
    const key = keyOfChunk(references[chunk]);
    async function pick(balls?: Uint32Array, signal?: AbortSignal): Promise<Data> {
      const decoded = decodeColumns(await readChunk(references[chunk], readers.readBlob, signal), balls);
      const count = balls?.length ?? chunks[chunk].count;
      if (decoded.length === 0 || decoded.some(({ values }) => values.length !== count)) {
        throw corrupt(`chunk ${key} does not hold ${count} balls`);
      }
      return convert(decoded);
    }
    return { key, pick, load: (signal) => pick(undefined, signal) };
  }

  function columnPiece(column: StoredColumn, chunk: number): Piece<Column> {
    return piece(column.chunks, chunk, ([values]) => values);
  }

  return {
    ...facts,
    ...openBonds(stored, readers.readBlob),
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
  };
}
