import { joinValues, pickValues } from '../data/columns.ts';
import type { ColumnSummary, Dataset } from '../data/dataset.ts';
import { listFields, numbersOf, type Range } from '../data/fields.ts';
import type { NumberArray } from '../data/frame.ts';
import type { LoadPiece } from '../data/piece-cache.ts';
import type { Box } from '../projection/camera.ts';
import { mapAxes } from '../projection/vector.ts';
import { type DataSource, frameOf, loadField } from '../query/data-source.ts';
import { markedBalls } from '../query/masks.ts';
import { EVERYTHING, type Predicate } from '../query/predicate.ts';
import { maskOf } from '../style/ball-marks.ts';
import { type Calibration, calibrationSuits, createCalibration } from '../style/calibration.ts';
import { withClassesOf } from '../style/classes.ts';
import { SAMPLE_SIZE, sampleSpread, steadyRange, usefulRange } from '../style/ranges.ts';
import { prefetchForMolecule } from './stick-pieces.ts';

/** A layer's dataset, with what must hold steady across its frames. */
export interface LayerSource extends DataSource {
  /** Counts the layer's datasets. */
  arrival: number;
  calibration: Calibration;
  /** What the axes span. */
  extent: Box;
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
  earlier?: LayerSource,
): Promise<LayerSource> {
  const { description } = dataset;
  const first = await dataset.frame(0);
  const data = { dataset, first, live, load: live ? loadDirectly : cache };
  prefetchForMolecule({ source: data, frame: first });
  const held =
    earlier && (live || earlier.live) && calibrationSuits(earlier.calibration, description, first)
      ? earlier
      : undefined;
  const spans = [0, 1, 2].map((axis) => {
    const spanOf = ({ min, max }: Box): Range => [min[axis], max[axis]];
    return steadyRange(held && spanOf(held.extent), spanOf(first.core));
  });
  return {
    ...data,
    arrival: (earlier?.arrival ?? 0) + 1,
    calibration: held ? withClassesOf(first, held.calibration) : await createCalibration(description, first),
    extent: { min: mapAxes((axis) => spans[axis][0]), max: mapAxes((axis) => spans[axis][1]) },
    ranges: new Map(),
    heldRanges: held?.heldRanges ?? new Map(),
  };
}

async function spreadIn(
  source: LayerSource,
  frameIndex: number,
  name: string,
): Promise<ColumnSummary['range']> {
  const frame = await frameOf(source, frameIndex);
  const field = listFields(frame, source.dataset.description).find((candidate) => candidate.name === name);
  if (!field || frame.count === 0) return undefined;
  return field.range ?? sampleSpread(numbersOf(await loadField(source, frame, name, 0)));
}

/** Among the matches in the first frame. Its first chunks are an even sample, so a few of them may do. */
async function spreadAmong(
  source: LayerSource,
  name: string,
  among: Predicate,
): Promise<ColumnSummary['range']> {
  const frame = source.first;
  if (!listFields(frame, source.dataset.description).some((field) => field.name === name)) return undefined;
  const { markMatches } = await import('./match-membership.ts');
  const marks = markMatches(among, { source, frame });
  const parts: NumberArray[] = [];
  for (let chunk = 0, found = 0; chunk < frame.chunks.length && found < SAMPLE_SIZE; chunk++) {
    const [marked, column] = await Promise.all([marks(chunk).load(), loadField(source, frame, name, chunk)]);
    parts.push(pickValues(numbersOf(column), markedBalls(maskOf(marked))));
    found += parts[chunk].length;
  }
  return sampleSpread(joinValues(parts));
}

async function measureRange(
  source: LayerSource,
  name: string,
  among: Predicate,
  key: string,
): Promise<Range> {
  const own = among === EVERYTHING ? undefined : await spreadAmong(source, name, among);
  const last = source.dataset.frameCount - 1;
  const [first, ...later] = own
    ? [own]
    : [...new Set([0, last >> 1, last])].map((index) => spreadIn(source, index, name));
  // A damaged frame further on is reported when it is reached, and must not keep the others from showing.
  const spreads = await Promise.all([
    first,
    ...later.map((spread) => Promise.resolve(spread).catch(() => undefined)),
  ]);
  const range = steadyRange(
    source.heldRanges.get(key),
    usefulRange(spreads.filter((spread) => spread !== undefined)),
  );
  source.heldRanges.set(key, range);
  return range;
}

/**
 * One range for the whole layer, from its first, middle and last frames, so a colour always means one value.
 * That of some balls is from the first frame, or the layer's if none is there.
 */
export async function rangeOf(source: LayerSource, name: string, among = EVERYTHING): Promise<Range> {
  const scope = among === EVERYTHING ? '' : (await import('../query/evaluate.ts')).predicateKey(among);
  const key = `${scope}/${name}`;
  const range = source.ranges.get(key) ?? measureRange(source, name, among, key);
  source.ranges.set(key, range);
  range.catch(() => source.ranges.delete(key));
  return range;
}
