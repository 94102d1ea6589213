import { inOrder } from '../async/time-slices.ts';
import { centreOf, superpose } from '../chemistry/superpose.ts';
import { findColumn } from '../data/fields.ts';
import { idColumn } from '../data/id-finder.ts';
import { trueOffset } from '../data/lengths.ts';
import { ballsWithIds } from '../query/ball-set.ts';
import { frameOf } from '../query/data-source.ts';
import { countMatches, findMatches, type QueryScope } from '../query/evaluate.ts';
import { EVERYTHING, inSet, NOTHING, type Predicate } from '../query/predicate.ts';
import { QueryError } from '../query/query-error.ts';
import type { AskedLayer } from '../room/ask.ts';
import { measure, measurementKind, unitOf } from '../room/geometry.ts';
import type { Place, Quantity } from '../style/charts.ts';
import { followGroup, placeGroups } from './groups.ts';
import { orNull } from './makeup.ts';
import { columnNamed, standings } from './population.ts';
import { tallyMeans } from './tallies.ts';

/** One entry of each list for a frame. A value is null where the frame lacks what it takes. */
export interface Series {
  frames: number[];
  /** Null where the file gives none. */
  times: (number | null)[];
  values: (number | null)[];
  /** Empty, here and for times, where the format fixes none. */
  unit: string;
  timeUnit: string;
  /** Of the whole layer. */
  frameCount: number;
}

/** Works a quantity out in any frame of a layer. */
export interface Sampler {
  unit: string;
  /** NaN where the frame lacks what it takes. */
  valueIn(scope: QueryScope): Promise<number>;
  /** Throws if the frames so far show the quantity to be a mistake. */
  check?(): Promise<void>;
}

type Start = QueryScope & Pick<AskedLayer, 'parse'>;

async function predicateAt(place: Place, { parse }: Start): Promise<Predicate> {
  return typeof place === 'string'
    ? parse(place)
    : inSet(ballsWithIds(async () => idColumn([place.id]), `id:${JSON.stringify(place.id)}`));
}

async function measurementSampler(
  { of, at }: Extract<Quantity, { at: unknown }>,
  start: Start,
): Promise<Sampler> {
  const { description } = start.source.dataset;
  const kind = of === 'measurement' ? measurementKind(at.length) : of;
  const followers = await Promise.all(at.map(async (place) => followGroup(await predicateAt(place, start))));
  const unseen = new Set(at.flatMap((place, index) => (typeof place === 'string' ? index : [])));
  return {
    unit: unitOf(kind, description.unit ?? ''),
    async valueIn(scope) {
      const groups = await Promise.all(followers.map((follow) => follow(scope)));
      for (const [index, { length }] of groups.entries()) if (length > 0) unseen.delete(index);
      if (groups.some(({ length }) => length === 0)) return Number.NaN;
      const centres = (await placeGroups(scope, groups)).map(centreOf);
      return measure(
        centres.map((centre) => trueOffset(description, centres[0], centre)),
        kind,
      );
    },
    async check() {
      for (const index of unseen)
        if ((await followers[index](start)).length === 0)
          throw new QueryError(`Nothing matches "${at[index]}".`);
    },
  };
}

/** The balls are those that match at the start, and it is their places there that later ones are fitted to. */
async function rmsdSampler(predicate: Predicate, start: Start): Promise<Sampler> {
  const balls = await findMatches(predicate, start);
  if (balls.count === 0)
    throw new QueryError('Nothing matches in the first frame, which an RMSD is measured from.');
  const follow = followGroup(inSet(balls));
  const [reference] = await placeGroups(start, [await follow(start)]);
  return {
    unit: start.source.dataset.description.unit ?? '',
    async valueIn(scope) {
      const group = await follow(scope);
      if (group.length !== balls.count) return Number.NaN;
      return superpose((await placeGroups(scope, [group]))[0], reference).rmsd;
    },
  };
}

function meanSampler(column: string, counted: Predicate, start: Start): Sampler {
  const summary = columnNamed(start, column);
  if (summary.kind === 'text') throw new QueryError(`"${summary.name}" holds text, which has no mean.`);
  const { axes, axisUnits, unit = '' } = start.source.dataset.description;
  const axis = axes.indexOf(summary.name);
  return {
    unit: axis < 0 ? '' : (axisUnits?.[axis] ?? unit),
    async valueIn(scope) {
      if (axis < 0 && findColumn(start.frame, summary.name) && !findColumn(scope.frame, summary.name))
        return Number.NaN;
      const tally = tallyMeans(scope, summary);
      for await (const [chunk, standing] of standings({ ...scope, counted, chosen: NOTHING }))
        await tally.add(chunk, standing);
      return tally.result().all;
    },
  };
}

function valueSampler(name: string, start: Start): Sampler {
  const known = new Set(Object.keys(start.frame.values ?? {}));
  return {
    unit: '',
    async valueIn({ frame: { values = {} } }) {
      for (const each in values) known.add(each);
      return Object.hasOwn(values, name) ? values[name] : Number.NaN;
    },
    async check() {
      if (!known.has(name))
        throw new QueryError(
          `The frames have no value "${name}". They have ${[...known].join(', ') || 'none'}.`,
        );
    },
  };
}

/** `start` is the layer's first frame. */
export async function createSampler(quantity: Quantity, start: Start): Promise<Sampler> {
  if (quantity.of === 'drawn') throw new QueryError('A live layer has no series between layers or copies.');
  if ('at' in quantity) return measurementSampler(quantity, start);
  if (quantity.of === 'value') return valueSampler(quantity.name, start);
  const predicate = quantity.where?.trim() ? await start.parse(quantity.where) : EVERYTHING;
  if (quantity.of === 'rmsd') return rmsdSampler(predicate, start);
  if (quantity.of === 'mean') return meanSampler(quantity.column, predicate, start);
  return { unit: '', valueIn: (scope) => countMatches(predicate, scope) };
}

/** From one frame to another, with both. */
export async function findSeries(
  quantity: Quantity,
  asked: Start,
  first: number,
  last: number,
): Promise<Series> {
  const { source } = asked;
  const sampler = await createSampler(quantity, { ...asked, frame: source.first });
  const series: Series = {
    frames: [],
    times: [],
    values: [],
    unit: sampler.unit,
    timeUnit: source.dataset.description.timeUnit ?? '',
    frameCount: source.dataset.frameCount,
  };
  const samples = inOrder(last + 1 - first, async (step) => {
    asked.signal?.throwIfAborted();
    const frame = await frameOf(source, first + step);
    return { time: frame.time, value: await sampler.valueIn({ ...asked, frame }) };
  });
  for await (const { time, value } of samples) {
    series.frames.push(first + series.frames.length);
    series.times.push(time ?? null);
    series.values.push(orNull(value));
  }
  await sampler.check?.();
  return series;
}

export const SERIES_HEADER = ['frame', 'time', 'value', 'unit'];

export function seriesRows({ frames, times, values, unit }: Series): (number | string | null)[][] {
  return frames.map((frame, at) => [frame, times[at], values[at], unit]);
}
