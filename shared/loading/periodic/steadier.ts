import { followGroup, type Group } from '../../charts/groups.ts';
import { cellCorners, isPeriodic } from '../../chemistry/cell.ts';
import { joinGroups } from '../../chemistry/join-groups.ts';
import { createLattice } from '../../chemistry/lattice.ts';
import { placeWhole } from '../../chemistry/periodic/whole.ts';
import { centreOf, superpose } from '../../chemistry/superpose.ts';
import type { Operator, Vector } from '../../projection/camera.ts';
import { mapAxes, mix, subtract, ZERO } from '../../projection/vector.ts';
import { type DataSource, frameOf } from '../../query/data-source.ts';
import { findMatches, type QueryScope } from '../../query/evaluate.ts';
import { inSet } from '../../query/predicate.ts';
import { QueryError } from '../../query/query-error.ts';
import type { Periodicity } from '../../style/periodicity.ts';

/** Holds some balls still. It shifts a frame's `places` to centre them, and gives the turn that then aligns them. */
export type Steadier = (
  scope: QueryScope,
  places: Float64Array,
) => Promise<{ centred?: boolean; turn?: Operator; problem?: string }>;

/** So many molecules over such a share of the cell are a sheet or a liquid, which has no middle that way. */
const ENDLESS = { molecules: 16, share: 0.85 };

/** A query's balls in some frame, as they are measured there. */
interface Found {
  balls: Group;
  places: Float64Array;
  moleculeCount: number;
}

/** The balls that match in one frame, followed by their ids, so that it is the same thing that is held still. */
async function follow(query: string, start: QueryScope): Promise<(scope: QueryScope) => Promise<Found>> {
  const matches = await findMatches(query, start);
  if (matches.count === 0) throw new QueryError(`Nothing matches "${query}".`);
  const groupIn = followGroup(inSet(matches));
  return async (scope) => {
    const balls = await groupIn(scope);
    const [whole] = await placeWhole(scope, [balls]);
    const [places] = joinGroups([whole], scope.frame.cell);
    return { balls, places, moleculeCount: new Set(Array.from(whole.molecules)).size };
  };
}

function shiftAll(places: Float64Array, shift: ArrayLike<number>): Float64Array {
  for (let at = 0; at < places.length; at += 3)
    for (let axis = 0; axis < 3; axis++) places[at + axis] += shift[axis];
  return places;
}

/** To the middle of a periodic cell, or else to `home`. */
function centringShift(
  { frame: { cell } }: QueryScope,
  { places, moleculeCount }: Found,
  home: Vector,
): Vector {
  const lattice = createLattice(cell);
  if (!cell || !lattice) return subtract(home, centreOf(places));
  const corners = cellCorners(cell);
  const shift = Float64Array.from(subtract(mix(corners[0], corners[7], 0.5), centreOf(places)));
  const [least, most, fractions] = [Infinity, -Infinity, 0].map((start) => new Float64Array(3).fill(start));
  for (let at = 0; moleculeCount > ENDLESS.molecules && at < places.length; at += 3) {
    lattice.fractions(places.subarray(at, at + 3), fractions);
    for (let axis = 0; axis < 3; axis++) {
      least[axis] = Math.min(least[axis], fractions[axis]);
      most[axis] = Math.max(most[axis], fractions[axis]);
    }
  }
  lattice.fractions(
    shift.map((value, axis) => value + cell.origin[axis]),
    fractions,
  );
  const [a, b, c] = mapAxes((axis) => (most[axis] - least[axis] > ENDLESS.share ? -fractions[axis] : 0));
  lattice.move(shift, 0, a, b, c);
  return mapAxes((axis) => shift[axis]);
}

/** An unwrapped group lies in some other image than the one that it is measured in. This moves it there. */
function asDrawn(found: Found, places: Float64Array): Found {
  const offset = mapAxes((axis) => places[3 * found.balls[0] + axis] - found.places[axis]);
  return { ...found, places: shiftAll(found.places, offset) };
}

function operatorOf(moving: Float64Array, fixed: Float64Array): Operator {
  const { rotation, from, to } = superpose(moving, fixed);
  return [0, 1, 2].flatMap((row) => {
    const [x, y, z] = mapAxes((column) => rotation[3 * column + row]);
    return [x, y, z, to[row] - x * from[0] - y * from[1] - z * from[2]];
  });
}

async function prepare(source: DataSource, { centre, align, images }: Periodicity): Promise<Steadier> {
  const frameIndex = Math.min(align?.frame ?? 0, source.dataset.frameCount - 1);
  const start = { source, frame: await frameOf(source, frameIndex) };
  const [centred, aligned] = await Promise.all(
    [centre, align?.query].map((query) => (query ? follow(query, start) : undefined)),
  );
  const [atStart, reference] = await Promise.all([centred?.(start), aligned?.(start)]);
  const home = atStart ? centreOf(atStart.places) : ZERO;
  const unwrapped = images === 'flags' || images === 'continuity';

  /** The balls to align, once a frame has been shifted and wrapped. */
  function afterShift(scope: QueryScope, { places }: Found, shift: Vector): Float64Array {
    const middle = Float64Array.from(centreOf(shiftAll(places, shift)));
    const wrapped = middle.slice();
    if (!unwrapped) createLattice(scope.frame.cell)?.wrap(wrapped);
    return shiftAll(
      places,
      wrapped.map((value, axis) => value - middle[axis]),
    );
  }

  if (atStart && reference) afterShift(start, reference, centringShift(start, atStart, home));
  return async (scope, places) => {
    const [middle, moving] = (await Promise.all([centred?.(scope), aligned?.(scope)])).map((found) =>
      found?.balls.length ? (unwrapped ? asDrawn(found, places) : found) : undefined,
    );
    // What is aligned is centred first, so that the rest of a periodic cell lies round it.
    const held = middle ?? (isPeriodic(scope.frame.cell) ? moving : undefined);
    const shift = held ? centringShift(scope, held, home) : ZERO;
    shiftAll(places, shift);
    const outcome = { centred: held !== undefined };
    if (!reference) return outcome;
    if (moving?.balls.length !== reference.balls.length)
      return { ...outcome, problem: 'This frame lacks some of what it is aligned on.' };
    return { ...outcome, turn: operatorOf(afterShift(scope, moving, shift), reference.places) };
  };
}

export async function createSteadier(source: DataSource, wanted: Periodicity): Promise<Steadier> {
  try {
    return await prepare(source, wanted);
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    return async () => ({ problem: error.message });
  }
}
