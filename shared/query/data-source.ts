import { inTurn } from '../async/time-slices.ts';
import type { ChunkedFrame, Dataset, Piece } from '../data/dataset.ts';
import { type Field, findColumn, IDS, speedColumn, velocityColumns } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';

/** A dataset with the caller's way of loading its pieces, which is usually through a cache. */
export interface DataSource {
  dataset: Dataset;
  /** Kept, since it is asked for most. */
  first: ChunkedFrame;
  /** Live data comes in parts, which may repeat an id. */
  live: boolean;
  load: LoadPiece;
}

export function frameOf(source: DataSource, index: number): Promise<ChunkedFrame> {
  return index === 0 ? Promise.resolve(source.first) : source.dataset.frame(index);
}

/** A chunk's values of a field that the frame has. Loading it goes through the source's cache. */
export function fieldPiece(
  source: DataSource,
  frame: ChunkedFrame,
  field: Field,
  chunk: number,
): Piece<Column> {
  const { dataset, load } = source;
  if (typeof field === 'object') {
    const ids = fieldPiece(source, frame, IDS, chunk);
    const key = `${field.name}:${ids.key}`;
    const match = async (): Promise<Column> => ({ kind: 'number', values: await field.within(ids) });
    return { key, load: () => load({ key, load: match }) };
  }
  if (field === IDS || findColumn(frame, field)) {
    const piece = field === IDS ? frame.ids(chunk) : frame.column(field, chunk);
    return { key: piece.key, load: () => load(piece) };
  }
  const axis = (['x', 'y', 'z'] as const)[dataset.description.axes.indexOf(field)];
  if (axis) {
    const piece = frame.positions(chunk);
    return {
      key: `${axis}:${piece.key}`,
      load: async () => ({ kind: 'number', values: (await load(piece))[axis] }),
    };
  }
  const velocities = velocityColumns(frame, dataset.description)?.map((name) => frame.column(name, chunk));
  if (!velocities) throw new RangeError(`This frame has no column "${field}".`);
  const speed: Piece<Column> = {
    key: `speed:${velocities.map(({ key }) => key)}`,
    async load() {
      const columns = await Promise.all(velocities.map(load));
      return inTurn(() => speedColumn(columns));
    },
  };
  return { key: speed.key, load: () => load(speed) };
}

export function loadField(
  source: DataSource,
  frame: ChunkedFrame,
  field: Field,
  chunk: number,
): Promise<Column> {
  return fieldPiece(source, frame, field, chunk).load();
}
