import { once } from '../async/once.ts';
import { inOrder } from '../async/time-slices.ts';
import type { ColumnTest } from '../chemistry/atom-classes.ts';
import { type AtomClass, classColumns } from '../chemistry/names.ts';
import { digest } from '../chunks/digest.ts';
import type { ColumnSummary, Piece } from '../data/dataset.ts';
import {
  findColumn,
  listFields,
  presentColumns,
  type Range,
  SPEED,
  type Subset,
  velocityColumns,
} from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { type FoundBalls, findMarked } from './ball-set.ts';
import { fieldPiece } from './data-source.ts';
import { copyMask, countMarked, createMask, intersect, invert, type Mask, unite } from './masks.ts';
import { fieldsIn, markComparison } from './matching/arithmetic.ts';
import {
  matchFirst,
  matchSameResidue,
  matchSameValue,
  matchStructure,
  matchWithin,
} from './matching/match-across.ts';
import { type Matcher, pieceOf, type QueryScope, work } from './matching/matcher.ts';
import { matchPolygon } from './matching/polygon.ts';
import { createValueMarker, markLabels, mayPass, mayPassWithin } from './matching/value-tests.ts';
import { parseQuery } from './parse.ts';
import type { Predicate, QueryField } from './predicate.ts';
import { vocabularyOf } from './vocabulary.ts';

export type { QueryScope };

/** The balls of one frame that a predicate matches. Nothing is loaded until a chunk is asked for. */
export interface Matches {
  /** Whether a chunk's mask needs no other chunk. */
  local: boolean;
  /** Whether it reads coordinates, and so changes as the balls move. */
  spatial: boolean;
  /** A 1 or 0 for each ball of a chunk. Equal keys mean equal masks, across frames too. It is not cached here. */
  mask(chunk: number): Piece<Mask>;
}

function summaryOf({ source, frame }: QueryScope, field: QueryField): ColumnSummary | undefined {
  if (typeof field !== 'string') return { name: '', kind: 'number' };
  const { description } = source.dataset;
  const velocities = field === SPEED ? velocityColumns(frame, description) : undefined;
  if (!velocities) return listFields(frame, description).find(({ name }) => name === field);
  // The speed has no stored range, but is under twice its largest component.
  const ranges = velocities.map((name) => findColumn(frame, name)?.range);
  const max = 2 * Math.max(...ranges.map((range) => (range ? Math.max(-range.min, range.max) : Infinity)));
  return { name: field, kind: 'number', range: { min: 0, max, low: 0, high: max } };
}

function isAxis({ source }: QueryScope, field: QueryField): boolean {
  return source.dataset.description.axes.some((axis) => axis === field);
}

function fieldInputs(scope: QueryScope, fields: QueryField[]): Matcher['inputs'] {
  return (chunk) =>
    `${scope.frame.chunks[chunk].count} ${fields.map((field) => pieceOf(scope, field, chunk).key)}`;
}

/** A test of each ball by its own values. It fails where the frame lacks one of the fields. */
function matchFields(
  scope: QueryScope,
  fields: QueryField[],
  mark: (columns: Column[], count: number) => Mask,
): Matcher {
  if (!fields.every((field) => summaryOf(scope, field))) return matchAny(scope, []);
  return {
    local: true,
    spatial: fields.some((field) => isAxis(scope, field)),
    inputs: fieldInputs(scope, fields),
    async mark(chunk) {
      const columns = await Promise.all(fields.map((field) => pieceOf(scope, field, chunk).load()));
      return work(scope, () => mark(columns, scope.frame.chunks[chunk].count));
    },
  };
}

/** The same matcher, which loads nothing of the chunks that it `misses`. */
function skipping({ frame }: QueryScope, matcher: Matcher, misses: (chunk: number) => boolean): Matcher {
  const mark: Matcher['mark'] = async (chunk, wanted) =>
    misses(chunk) ? createMask(frame.chunks[chunk].count) : matcher.mark(chunk, wanted);
  return { ...matcher, misses, mark };
}

/** The least and greatest value that a chunk can have of an axis or of the ids, where the manifest says. */
function spanIn({ source, frame }: QueryScope, field: QueryField, chunk: number): Range | undefined {
  const { bounds, ids } = frame.chunks[chunk];
  if (typeof field !== 'string') return ids;
  const axis = source.dataset.description.axes.indexOf(field);
  return bounds && axis >= 0 && !findColumn(frame, field) ? [bounds.min[axis], bounds.max[axis]] : undefined;
}

function combine(
  scope: QueryScope,
  parts: Matcher[],
  missed: 'some' | 'every',
  mark: Matcher['mark'],
): Matcher {
  const { frame } = scope;
  const matcher: Matcher = {
    local: parts.every(({ local }) => local),
    spatial: parts.some(({ spatial }) => spatial),
    inputs: (chunk) => `(${frame.chunks[chunk].count} ${parts.map(({ inputs }) => inputs(chunk))})`,
    mark,
  };
  return skipping(scope, matcher, (chunk) => parts[missed]((part) => part.misses?.(chunk)));
}

function matchAny(scope: QueryScope, parts: Matcher[]): Matcher {
  return combine(scope, parts, 'every', async (chunk, wanted) => {
    const hopeful = parts.filter(({ misses }) => !misses?.(chunk));
    const masks = inOrder(hopeful.length, (part) => hopeful[part].mark(chunk, wanted));
    let mask: Mask | undefined;
    for await (const other of masks) mask = mask ? unite(mask, other) : other;
    return mask as Mask;
  });
}

/** The cheap tests go first, and each later one looks only at the balls that are left. */
function matchAll(scope: QueryScope, parts: Matcher[]): Matcher {
  const ordered = [...parts.filter(({ local }) => local), ...parts.filter(({ local }) => !local)];
  return combine(scope, parts, 'some', async (chunk, wanted) => {
    const [first, ...later] = ordered;
    if (!first) return createMask(scope.frame.chunks[chunk].count).fill(1);
    const mask = await first.mark(chunk, wanted);
    if (wanted && later.length > 0) intersect(mask, wanted);
    for (const part of later) if (mask.includes(1)) intersect(mask, await part.mark(chunk, mask));
    return mask;
  });
}

function matchLabels(scope: QueryScope, { column, passes }: ColumnTest): Matcher {
  const summary = findColumn(scope.frame, column);
  if (!summary || summary.classes?.every(({ label }) => !passes(label))) return matchAny(scope, []);
  return matchFields(scope, [summary.name], ([values], count) =>
    values.kind === 'text' ? markLabels(values, passes) : createMask(count),
  );
}

/** Keeps costly masks in the source's cache. Other queries wait for the same ones, so this one's signal stops only itself. */
function cached(scope: QueryScope, name: string, create: (scope: QueryScope) => Matcher): Matcher {
  const matcher = create({ ...scope, signal: undefined });
  async function mark(chunk: number): Promise<Mask> {
    scope.signal?.throwIfAborted();
    const load = async (): Promise<Column> => ({ kind: 'number', values: await matcher.mark(chunk) });
    return copyMask(
      (await scope.source.load({ key: `${name}:${matcher.inputs(chunk)}`, load })).values as Mask,
    );
  }
  return { ...matcher, mark };
}

function matchClass(scope: QueryScope, name: AtomClass): Matcher {
  const { roles } = scope.source.dataset.description;
  const columns = presentColumns(scope.frame, classColumns(name, roles));
  if (!columns) return matchAny(scope, []);
  const prepare = once(async () => {
    const { classTests } = await import('../chemistry/tables.ts');
    const ways = classTests(name, roles).map((tests) =>
      matchAll(
        scope,
        tests.map((test) => matchLabels(scope, test)),
      ),
    );
    return matchAny(scope, ways);
  });
  return {
    local: true,
    spatial: false,
    inputs: fieldInputs(scope, columns),
    mark: async (chunk, wanted) => (await prepare()).mark(chunk, wanted),
  };
}

function matchSet(scope: QueryScope, balls: Subset): Matcher {
  const piece = (chunk: number): Piece<Column> => fieldPiece(scope.source, scope.frame, balls, chunk);
  return {
    local: true,
    spatial: false,
    inputs: (chunk) => piece(chunk).key,
    async mark(chunk) {
      const places = (await piece(chunk).load()).values as Uint32Array;
      const mask = createMask(scope.frame.chunks[chunk].count);
      for (let at = 0; at < places.length; at++) mask[places[at]] = 1;
      return mask;
    },
  };
}

const compiled = new WeakMap<QueryScope, Map<string, Matcher>>();

/** Queries of one scope share the work on all chunks that they have in common, as the parts of a pocket do. */
function compile(predicate: Predicate, scope: QueryScope): Matcher {
  const matcher = createMatcher(predicate, scope);
  if (predicate.kind !== 'within' && predicate.kind !== 'same residue') return matcher;
  const [known, key] = [compiled.get(scope) ?? new Map(), predicateKey(predicate)];
  compiled.set(scope, known.set(key, known.get(key) ?? matcher));
  return known.get(key);
}

function createMatcher(predicate: Predicate, scope: QueryScope): Matcher {
  const inner = (of: Predicate): Matcher => compile(of, scope);
  switch (predicate.kind) {
    case 'and':
      return matchAll(scope, predicate.of.map(inner));
    case 'or':
      return matchAny(scope, predicate.of.map(inner));
    case 'not': {
      const opposite = inner(predicate.of);
      return {
        ...opposite,
        misses: undefined,
        mark: async (chunk, wanted) => invert(await opposite.mark(chunk, wanted)),
      };
    }
    case 'values': {
      const { field, test } = predicate;
      const summary = summaryOf(scope, field);
      if (summary && typeof field === 'string' && !mayPass(test, summary)) return matchAny(scope, []);
      const markValues = createValueMarker(test);
      const create = (own: QueryScope): Matcher =>
        matchFields(own, [field], ([column]) => markValues(column));
      // Each ball may have a text of its own, and a search is asked for its count and for its picture.
      if (summary?.kind === 'text' && !summary.classes)
        return cached(scope, `texts:${predicateKey(predicate)}`, create);
      return skipping(scope, create(scope), (chunk) => {
        const span = spanIn(scope, field, chunk);
        return span !== undefined && !mayPassWithin(test, span);
      });
    }
    case 'compare': {
      const fields = [...new Set([predicate.left, predicate.right].flatMap(fieldsIn))];
      return matchFields(scope, fields, (columns, count) =>
        markComparison(predicate, (field) => columns[fields.indexOf(field)], count),
      );
    }
    case 'class':
      return cached(scope, `class:${predicate.name}`, (shared) => matchClass(shared, predicate.name));
    case 'set':
      return matchSet(scope, predicate.balls);
    case 'selected':
      return matchAny(scope, scope.selected?.map((balls) => matchSet(scope, balls)) ?? []);
    case 'structure':
      return matchStructure(scope, predicate.name);
    case 'within':
      return matchWithin(scope, predicate.distance, inner(predicate.of));
    case 'polygon':
      return matchPolygon(scope, predicate);
    case 'same residue':
      return matchSameResidue(scope, inner(predicate.of));
    case 'same value': {
      const { field, of } = predicate;
      if (!summaryOf(scope, field)) return matchAny(scope, []);
      return matchSameValue(scope, field, inner(of), isAxis(scope, field));
    }
    case 'first':
      return matchFirst(scope, predicate.of.map(inner), predicate.mistake);
  }
}

/** Equal keys mean equal predicates. */
export function predicateKey(predicate: Predicate): string {
  const plain = (key: string, value: unknown): unknown =>
    key === 'balls' ? (value as Subset).name : typeof value === 'symbol' ? [value.description] : value;
  return digest(JSON.stringify(predicate, plain));
}

export function matchPredicate(predicate: Predicate, scope: QueryScope): Matches {
  const { local, spatial, inputs, mark } = compile(predicate, scope);
  const key = predicateKey(predicate);
  return {
    local,
    spatial,
    mask: (chunk) => ({ key: `match:${key}:${digest(inputs(chunk))}`, load: () => mark(chunk) }),
  };
}

/** Text is parsed for the scope's own frame. */
function matchQuery(query: string | Predicate, scope: QueryScope): Matcher {
  if (typeof query !== 'string') return compile(query, scope);
  return compile(parseQuery(query, vocabularyOf(scope.frame, scope.source.dataset.description)), scope);
}

/** Every matching ball of the frame, shown or not. */
export async function findMatches(query: string | Predicate, scope: QueryScope): Promise<FoundBalls> {
  const { mark, misses } = matchQuery(query, scope);
  return findMarked(scope.source, scope.frame, (chunk) => (misses?.(chunk) ? undefined : mark(chunk)));
}

export async function countMatches(query: string | Predicate, scope: QueryScope): Promise<number> {
  const { mark, misses } = matchQuery(query, scope);
  const chunks = [...scope.frame.chunks.keys()].filter((chunk) => !misses?.(chunk));
  let count = 0;
  for await (const mask of inOrder(chunks.length, (at) => mark(chunks[at]))) count += countMarked(mask);
  return count;
}
