import { inTurn } from '../async/time-slices.ts';
import type { ChunkedFrame, ColumnSummary, Dataset, Piece } from '../data/dataset.ts';
import {
  type Field,
  findColumn,
  IDS,
  listFields,
  numbersOf,
  type Range,
  speedColumn,
  velocityColumns,
} from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { Box } from '../projection/camera.ts';
import { mapAxes } from '../projection/vector.ts';
import { type Basis, basisSuits, createBasis } from '../style/basis.ts';
import { sampleSpread, steadyRange, usefulRange } from '../style/ranges.ts';
import type { LoadPiece } from './piece-cache.ts';

/** A layer's dataset, with what must hold steady across its frames. */
export interface Source {
  dataset: Dataset;
  first: ChunkedFrame;
  live: boolean;
  /** Counts the layer's datasets. */
  arrival: number;
  basis: Basis;
  /** What the axes span. */
  extent: Box;
  load: LoadPiece;
  /** The automatic range of each column that a style has asked for. */
  ranges: Map<string, Promise<Range>>;
  /** The ranges of the live data before this. */
  heldRanges: Map<string, Range>;
}

/** Live data is in memory already and would only push stored columns out of the cache. */
const loadDirectly: LoadPiece = (piece) => piece.load();

/** `earlier` is the layer's source so far, whose look live data carries on. */
export async function openSource(
  dataset: Dataset,
  live: boolean,
  cache: LoadPiece,
  earlier?: Source,
): Promise<Source> {
  const { description } = dataset;
  const first = await dataset.frame(0);
  const held =
    earlier && (live || earlier.live) && basisSuits(earlier.basis, description, first) ? earlier : undefined;
  const spans = [0, 1, 2].map((axis) => {
    const spanOf = ({ min, max }: Box): Range => [min[axis], max[axis]];
    return steadyRange(held && spanOf(held.extent), spanOf(first.core));
  });
  return {
    dataset,
    first,
    live,
    arrival: (earlier?.arrival ?? 0) + 1,
    basis: held?.basis ?? createBasis(description, first),
    extent: { min: mapAxes((axis) => spans[axis][0]), max: mapAxes((axis) => spans[axis][1]) },
    load: live ? loadDirectly : cache,
    ranges: new Map(),
    heldRanges: held?.heldRanges ?? new Map(),
  };
}

export function frameOf(source: Source, index: number): Promise<ChunkedFrame> {
  return index === 0 ? Promise.resolve(source.first) : source.dataset.frame(index);
}

/** A chunk's values of a field that the frame has. Loading it goes through the source's cache. */
export function fieldPiece(source: Source, frame: ChunkedFrame, field: Field, chunk: number): Piece<Column> {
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

export function loadField(source: Source, frame: ChunkedFrame, field: Field, chunk: number): Promise<Column> {
  return fieldPiece(source, frame, field, chunk).load();
}

async function spreadIn(source: Source, frameIndex: number, name: string): Promise<ColumnSummary['range']> {
  const frame = await frameOf(source, frameIndex);
  const field = listFields(frame, source.dataset.description).find((candidate) => candidate.name === name);
  if (!field || frame.count === 0) return undefined;
  return field.range ?? sampleSpread(numbersOf(await loadField(source, frame, name, 0)));
}

async function measureRange(source: Source, name: string): Promise<Range> {
  const last = source.dataset.frameCount - 1;
  const [first, ...later] = [...new Set([0, last >> 1, last])].map((index) => spreadIn(source, index, name));
  // A damaged frame further on is reported when it is reached, and must not keep the others from showing.
  const spreads = await Promise.all([first, ...later.map((spread) => spread.catch(() => undefined))]);
  const range = steadyRange(
    source.heldRanges.get(name),
    usefulRange(spreads.filter((spread) => spread !== undefined)),
  );
  source.heldRanges.set(name, range);
  return range;
}

/** One range for the whole layer, from its first, middle and last frames, so a colour always means one value. */
export function rangeOf(source: Source, name: string): Promise<Range> {
  const range = source.ranges.get(name) ?? measureRange(source, name);
  source.ranges.set(name, range);
  range.catch(() => source.ranges.delete(name));
  return range;
}
