import type { Piece } from './dataset.ts';
import type { Column, Positions } from './frame.ts';
import { Recent } from './recent.ts';

export type PieceData = Column | Positions | Uint32Array;
export type LoadPiece = <Data extends PieceData>(piece: Piece<Data>) => Promise<Data>;

/** Roughly what a key, a label or an object costs besides its contents. */
const OVERHEAD_BYTES = 64;

function sizeOf(data: PieceData): number {
  if (data instanceof Uint32Array) return data.byteLength;
  if ('x' in data) return data.x.byteLength + data.y.byteLength + data.z.byteLength;
  const labels = data.kind === 'text' ? data.labels : [];
  return labels.reduce((bytes, label) => bytes + OVERHEAD_BYTES + label.length, data.values.byteLength);
}

/** Loads each piece once while it is in use, and forgets the least recently used beyond `maxBytes`. */
export function createPieceCache(maxBytes: number, signal: AbortSignal): LoadPiece {
  const cache = new Recent<string, PieceData>(maxBytes);
  const loading = new Map<string, Promise<PieceData>>();
  signal.addEventListener('abort', () => cache.clear());

  async function fetchPiece({ key, load }: Piece<PieceData>): Promise<PieceData> {
    const data = await load(signal);
    if (!signal.aborted) cache.set(key, data, sizeOf(data) + 8 * OVERHEAD_BYTES);
    return data;
  }

  return async <Data extends PieceData>(piece: Piece<Data>): Promise<Data> => {
    const known = cache.get(piece.key) ?? loading.get(piece.key);
    if (known) return known as Data | Promise<Data>;
    const fetched = fetchPiece(piece).finally(() => loading.delete(piece.key));
    loading.set(piece.key, fetched);
    return fetched as Promise<Data>;
  };
}
