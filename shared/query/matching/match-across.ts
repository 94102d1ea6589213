import { once } from '../../async/once.ts';
import { allInOrder, inOrder, inTurns } from '../../async/time-slices.ts';
import { hasCopies } from '../../chemistry/assembly.ts';
import { isPeriodic } from '../../chemistry/cell.ts';
import { residueColumns, SECONDARY_STRUCTURE } from '../../chemistry/names.ts';
import { digest } from '../../chunks/digest.ts';
import { columnValue, joinValues } from '../../data/columns.ts';
import type { Assembly } from '../../data/description.ts';
import { findColumn } from '../../data/fields.ts';
import type { Positions } from '../../data/frame.ts';
import { inTrueLengths } from '../../data/lengths.ts';
import { copyMask, intersect, invert, type Mask, markedBalls, unite } from '../masks.ts';
import type { QueryField } from '../predicate.ts';
import type { QueryError } from '../query-error.ts';
import { type Matcher, pieceOf, type QueryScope, work } from './matcher.ts';
import { type KeepNear, pointsOf, prepareNear } from './nearby.ts';
import { createValueMarker } from './value-tests.ts';

/** As a fraction of a periodic cell. Molecules that are kept whole reach a little out of it. */
const STRAYING = 0.15;

/** The `inputs` of a matcher that reads every chunk. */
function everyChunk({ frame }: QueryScope, inputs: (chunk: number) => string, extra = ''): Matcher['inputs'] {
  let whole: string | undefined;
  return (chunk) => {
    whole ??= digest(frame.chunks.map((_, each) => inputs(each)).join() + extra);
    return `${whole}/${chunk}`;
  };
}

function markAll({ frame }: QueryScope, matcher: Matcher): Promise<Mask[]> {
  return allInOrder(frame.chunks.length, (chunk) => matcher.mark(chunk));
}

function trueLengths({ source, frame }: QueryScope, chunk: number): Promise<Positions> {
  return source.load(frame.positions(chunk)).then((own) => inTrueLengths(source.dataset.description, own));
}

/** Across the walls of a periodic cell, too. */
async function prepareNearMarked(scope: QueryScope, masks: Mask[], distance: number): Promise<KeepNear> {
  const { frame } = scope;
  const lattice = isPeriodic(frame.cell)
    ? (await import('../../chemistry/lattice.ts')).createLattice(frame.cell)
    : undefined;
  const spans = lattice?.spansOf(frame.bounds) ?? [];
  // Where the balls lie in or just round the cell, a few more images cost less than wrapping every ball.
  const wraps = spans.some(([least, most]) => least < -STRAYING || most > 1 + STRAYING);
  const parts = await allInOrder(masks.length, async (chunk) => {
    if (!masks[chunk].includes(1)) return new Float64Array();
    const positions = await trueLengths(scope, chunk);
    return work(scope, () => {
      const points = pointsOf(positions, masks[chunk]);
      return lattice?.images(points, distance, wraps ? spans.map(() => [0, 1]) : spans) ?? points;
    });
  });
  const points = await work(scope, () => joinValues(parts));
  return inTurns(prepareNear(points, distance, frame.count, wraps ? lattice : undefined), scope.signal);
}

/** The scope's assembly, unless that only leaves chains out. */
function copiedAssembly({ source, assembly }: QueryScope): Assembly | undefined {
  const shown = source.dataset.description.assemblies?.find(({ name }) => name === assembly);
  return shown && hasCopies(shown) ? shown : undefined;
}

export function matchWithin(scope: QueryScope, distance: number, inner: Matcher): Matcher {
  const { frame } = scope;
  const assembly = copiedAssembly(scope);
  const prepare = once(async () => {
    const masks = await markAll(scope, inner);
    if (!assembly) {
      const keepNear = await prepareNearMarked(scope, masks, distance);
      return { masks, keepNearIn: () => keepNear };
    }
    const { prepareNearCopies } = await import('./across-copies.ts');
    return { masks, keepNearIn: await prepareNearCopies(scope, assembly, masks, distance) };
  });
  return {
    local: false,
    spatial: true,
    inputs: everyChunk(
      scope,
      (chunk) => inner.inputs(chunk) + frame.positions(chunk).key,
      JSON.stringify([frame.cell, assembly?.name]),
    ),
    async mark(chunk, wanted) {
      const { masks, keepNearIn } = await prepare();
      const keepNear = keepNearIn(chunk);
      // A chunk's bounds are in the file's own units.
      const bounds = scope.source.dataset.description.scale ? undefined : frame.chunks[chunk].bounds;
      if (bounds && keepNear.misses?.(bounds)) return copyMask(masks[chunk]);
      const others = invert(copyMask(masks[chunk]));
      if (wanted) intersect(others, wanted);
      await inTurns(keepNear(await trueLengths(scope, chunk), others), scope.signal);
      return unite(others, masks[chunk]);
    },
  };
}

const loadResidueCode = (): Promise<typeof import('./mark-residues.ts')> => import('./mark-residues.ts');

/** Names a chunk's rows, and its values of those columns that the frame has. */
function columnKeys({ frame }: QueryScope, names: (string | undefined)[], chunk: number): string {
  const columns = names.flatMap((name) => findColumn(frame, name) ?? []);
  return String([frame.rows(chunk).key, ...columns.map(({ name }) => frame.column(name, chunk).key)]);
}

export function matchSameResidue(scope: QueryScope, inner: Matcher): Matcher {
  const names = residueColumns(scope.source.dataset.description.roles);
  const prepare = once(async () => (await loadResidueCode()).markSameResidue(scope, inner));
  return {
    local: false,
    spatial: inner.spatial,
    inputs: everyChunk(scope, (chunk) => inner.inputs(chunk) + columnKeys(scope, names, chunk)),
    mark: async (chunk) => (await prepare())(chunk),
  };
}

export function matchStructure(scope: QueryScope, name: 'helix' | 'strand'): Matcher {
  const { source, frame } = scope;
  const { roles } = source.dataset.description;
  const names = [...residueColumns(roles), roles.atomName, SECONDARY_STRUCTURE];
  const spatial = !findColumn(frame, SECONDARY_STRUCTURE);
  const prepare = once(async () => (await loadResidueCode()).markStructure(scope, name));
  return {
    local: false,
    spatial,
    inputs: everyChunk(
      scope,
      (chunk) => columnKeys(scope, names, chunk) + (spatial ? frame.positions(chunk).key : ''),
    ),
    mark: async (chunk) => (await prepare())(chunk),
  };
}

export function matchSameValue(
  scope: QueryScope,
  field: QueryField,
  inner: Matcher,
  spatial: boolean,
): Matcher {
  const prepare = once(async () => {
    const labels = new Set<string>();
    await allInOrder(scope.frame.chunks.length, async (chunk) => {
      const balls = markedBalls(await inner.mark(chunk));
      if (balls.length === 0) return;
      const column = await pieceOf(scope, field, chunk).load();
      await work(scope, () => {
        for (const value of new Set(Array.from(balls, (ball) => columnValue(column, ball))))
          labels.add(Number.isNaN(value) ? '' : String(value));
      });
    });
    return createValueMarker({ labels: [...labels] });
  });
  return {
    local: false,
    spatial: spatial || inner.spatial,
    inputs: everyChunk(scope, (chunk) => inner.inputs(chunk) + pieceOf(scope, field, chunk).key),
    async mark(chunk) {
      const [markValues, column] = await Promise.all([prepare(), pieceOf(scope, field, chunk).load()]);
      return work(scope, () => markValues(column));
    },
  };
}

export function matchFirst(scope: QueryScope, choices: Matcher[], mistake?: QueryError): Matcher {
  const choose = once(async () => {
    for (const choice of mistake ? choices : choices.slice(0, -1))
      for await (const mask of inOrder(scope.frame.chunks.length, (chunk) => choice.mark(chunk)))
        if (mask.includes(1)) return choice;
    if (mistake) throw mistake;
    return choices[choices.length - 1];
  });
  return {
    local: false,
    spatial: choices.some(({ spatial }) => spatial),
    inputs: everyChunk(scope, (chunk) => choices.map(({ inputs }) => inputs(chunk)).join()),
    mark: async (chunk, wanted) => (await choose()).mark(chunk, wanted),
  };
}
