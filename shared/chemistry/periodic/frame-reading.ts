import { allInOrder, inTurn } from '../../async/time-slices.ts';
import { joinColumns } from '../../data/columns.ts';
import type { ChunkedFrame, Dataset, Piece } from '../../data/dataset.ts';
import { findColumn } from '../../data/fields.ts';
import type { Column } from '../../data/frame.ts';
import type { LoadPiece } from '../../data/piece-cache.ts';

/** One frame of a layer, with the way to load its pieces. */
export interface FrameScope {
  source: { dataset: Dataset; first: ChunkedFrame; load: LoadPiece };
  frame: ChunkedFrame;
}

/** Every ball's place, as x, y and z in turn. */
export async function readPlaces({ source, frame }: FrameScope): Promise<Float64Array> {
  const places = new Float64Array(3 * frame.count);
  await allInOrder(frame.chunks.length, async (chunk) => {
    const { x, y, z } = await source.load(frame.positions(chunk));
    await inTurn(() => {
      for (let ball = 0, at = 3 * frame.chunks[chunk].first; ball < x.length; ball++) {
        places[at++] = x[ball];
        places[at++] = y[ball];
        places[at++] = z[ball];
      }
    });
  });
  return places;
}

async function readWhole(
  { source, frame }: FrameScope,
  piece: (chunk: number) => Piece<Column>,
): Promise<Column> {
  const parts = await allInOrder(frame.chunks.length, (chunk) => source.load(piece(chunk)));
  return parts.length === 1 ? parts[0] : inTurn(() => joinColumns(parts));
}

export function readIds(scope: FrameScope): Promise<Column> {
  return readWhole(scope, scope.frame.ids);
}

/** Undefined where the frame lacks it. */
export async function readColumn(scope: FrameScope, name: string | undefined): Promise<Column | undefined> {
  const column = findColumn(scope.frame, name);
  return column && readWhole(scope, (chunk) => scope.frame.column(column.name, chunk));
}
