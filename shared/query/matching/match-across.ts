import { allInOrder, inOrder, inTurns } from '../../async/time-slices.ts';
import { createLattice } from '../../chemistry/lattice.ts';
import { residuesPiece } from '../../chemistry/residues.ts';
import { STRUCTURES, structurePiece } from '../../chemistry/secondary-structure.ts';
import { digest } from '../../chunks/digest.ts';
import { columnValue, joinValues } from '../../data/columns.ts';
import type { Positions } from '../../data/frame.ts';
import { inTrueLengths } from '../../data/lengths.ts';
import {
  countMarked,
  createMask,
  intersect,
  invert,
  type Mask,
  markedBalls,
  nextMarked,
  unite,
} from '../masks.ts';
import type { QueryField } from '../predicate.ts';
import type { QueryError } from '../query-error.ts';
import { type Matcher, pieceOf, type QueryScope, shared, work } from './matcher.ts';
import { prepareNear } from './nearby.ts';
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

function pointsOf({ x, y, z }: Positions, mask: Mask): Float64Array {
  const points = new Float64Array(3 * countMarked(mask));
  for (let ball = mask.indexOf(1), at = 0; ball >= 0; ball = nextMarked(mask, ball)) {
    points[at++] = x[ball];
    points[at++] = y[ball];
    points[at++] = z[ball];
  }
  return points;
}

export function matchWithin(scope: QueryScope, distance: number, inner: Matcher): Matcher {
  const { source, frame } = scope;
  const lengths = async (chunk: number): Promise<Positions> =>
    inTrueLengths(source.dataset.description, await source.load(frame.positions(chunk)));
  const prepare = shared(async () => {
    const lattice = createLattice(frame.cell);
    const spans = lattice?.spansOf(frame.bounds) ?? [];
    // Where the balls lie in or just round the cell, a few more images cost less than wrapping every ball.
    const wraps = spans.some(([least, most]) => least < -STRAYING || most > 1 + STRAYING);
    const masks = await markAll(scope, inner);
    const parts = await allInOrder(masks.length, async (chunk) => {
      if (!masks[chunk].includes(1)) return new Float64Array();
      const positions = await lengths(chunk);
      return work(scope, () => {
        const points = pointsOf(positions, masks[chunk]);
        return lattice?.images(points, distance, wraps ? spans.map(() => [0, 1]) : spans) ?? points;
      });
    });
    const points = await work(scope, () => joinValues(parts));
    return {
      masks,
      keepNear: await inTurns(
        prepareNear(points, distance, frame.count, wraps ? lattice : undefined),
        scope.signal,
      ),
    };
  });
  return {
    local: false,
    spatial: true,
    inputs: everyChunk(
      scope,
      (chunk) => inner.inputs(chunk) + frame.positions(chunk).key,
      JSON.stringify(frame.cell),
    ),
    async mark(chunk, wanted) {
      const { masks, keepNear } = await prepare();
      const others = invert(unite(createMask(masks[chunk].length), masks[chunk]));
      if (wanted) intersect(others, wanted);
      const steps = keepNear(await lengths(chunk), others);
      await inTurns(steps, scope.signal);
      return unite(others, masks[chunk]);
    },
  };
}

function lookUp(byResidue: Uint8Array, residues: Uint32Array): Mask {
  const mask = createMask(residues.length);
  for (let ball = 0; ball < mask.length; ball++) mask[ball] = byResidue[residues[ball]];
  return mask;
}

/** Marks the balls whose residues `choose` gives a 1. It is handed each chunk's residues. */
function byResidue(
  scope: QueryScope,
  choose: (residuesIn: (chunk: number) => Uint32Array) => Promise<Uint8Array>,
): Matcher['mark'] {
  const { source, frame } = scope;
  const prepare = shared(async () => {
    const residues = await source.load(residuesPiece(frame, source.dataset.description, source.load));
    const byChunk = frame.chunks.map(({ first, count }) => residues.subarray(first, first + count));
    return { byChunk, chosen: await choose((chunk) => byChunk[chunk]) };
  });
  return async (chunk) => {
    const { byChunk, chosen } = await prepare();
    return work(scope, () => lookUp(chosen, byChunk[chunk]));
  };
}

function chooseMarked(mask: Mask, residues: Uint32Array, chosen: Uint8Array): void {
  for (let ball = mask.indexOf(1); ball >= 0; ball = nextMarked(mask, ball)) chosen[residues[ball]] = 1;
}

export function matchSameResidue(scope: QueryScope, inner: Matcher): Matcher {
  const { source, frame } = scope;
  const { key } = residuesPiece(frame, source.dataset.description, source.load);
  return {
    local: false,
    spatial: inner.spatial,
    inputs: everyChunk(scope, inner.inputs, key),
    mark: byResidue(scope, async (residuesIn) => {
      const chosen = new Uint8Array(frame.count);
      await allInOrder(frame.chunks.length, async (chunk) => {
        const mask = await inner.mark(chunk);
        await work(scope, () => chooseMarked(mask, residuesIn(chunk), chosen));
      });
      return chosen;
    }),
  };
}

export function matchStructure(scope: QueryScope, name: 'helix' | 'strand'): Matcher {
  const { source, frame } = scope;
  const piece = structurePiece(frame, source.dataset.description, source.load);
  return {
    local: false,
    spatial: piece.spatial,
    inputs: (chunk) => `${piece.key}/${chunk}`,
    mark: byResidue(scope, async () => {
      const [structures, wanted] = [await source.load(piece), STRUCTURES.indexOf(name)];
      return work(scope, () => new Uint8Array(structures.map((structure) => +(structure === wanted))));
    }),
  };
}

export function matchSameValue(
  scope: QueryScope,
  field: QueryField,
  inner: Matcher,
  spatial: boolean,
): Matcher {
  const prepare = shared(async () => {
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
  const choose = shared(async () => {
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
