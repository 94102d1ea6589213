import type { Steps } from '../../async/steps.ts';
import { inTurn, inTurns } from '../../async/time-slices.ts';
import { pickValues } from '../../data/columns.ts';
import type { ChunkedFrame } from '../../data/dataset.ts';
import { findColumn } from '../../data/fields.ts';
import { createIdFinder } from '../../data/id-finder.ts';
import { mapClasses } from '../../data/map-classes.ts';
import { Recent } from '../../data/recent.ts';
import { residueKind } from '../atom-classes.ts';
import { isPeriodic } from '../cell.ts';
import { findElement } from '../elements.ts';
import { frameKey, residuesPiece } from '../residues.ts';
import { type FrameScope, readColumn, readIds, readPlaces } from './frame-reading.ts';
import { joinBondLists, type PeriodicBonds, readPeriodicBonds, withNearestSteps } from './periodic-bonds.ts';

/** A frame's finite molecules, as trees. Each atom of a network that meets its own image counts as one by itself. */
export interface Molecules {
  /** For each ball, the root of its tree, which names its molecule. */
  roots: Uint32Array;
  /** For each ball, the one that it is bonded to on the way to the root. A root has itself. */
  parents: Uint32Array;
  /** The balls, molecule by molecule, each after its parent. */
  order: Uint32Array;
  longestBond: number;
}

/** Beyond these, molecules are not looked for: where the answer serves every frame, and where it serves one. */
export const MOST_ATOMS = { lasting: 2_000_000, passing: 250_000 };
/** A ring that fails to close by this share of its last bond has gone round the cell. */
const OPEN_RING = 0.5;
const ATOMS_PER_STEP = 32_768;

/** For each ball, its run in `ends`: the places in `pairs` where it stands. */
function listEnds(pairs: Uint32Array, count: number): { starts: Uint32Array; ends: Uint32Array } {
  const starts = new Uint32Array(count + 2);
  for (let at = 0; at < pairs.length; at++) starts[pairs[at] + 2]++;
  for (let ball = 2; ball < starts.length; ball++) starts[ball] += starts[ball - 1];
  const ends = new Uint32Array(pairs.length);
  for (let at = 0; at < pairs.length; at++) ends[starts[pairs[at] + 1]++] = at;
  return { starts, ends };
}

function* growTrees({ pairs, steps }: PeriodicBonds, count: number): Steps<Molecules> {
  const { starts, ends } = listEnds(pairs, count);
  const [roots, parents, order] = [count, count, count].map((length) => new Uint32Array(length));
  const seen = new Uint8Array(count);
  const fromRoot = new Float64Array(3 * count);
  let filled = 0;
  let longestBond = 0;

  /** Adds a ball's new neighbours. Says whether it is bonded to another image of one that is there already. */
  function branchFrom(ball: number): boolean {
    let endless = false;
    for (let at = starts[ball]; at < starts[ball + 1]; at++) {
      const end = ends[at];
      const other = pairs[end ^ 1];
      let gap = 0;
      let length = 0;
      let square = 0;
      for (let axis = 0; axis < 3; axis++) {
        const step = end & 1 ? -steps[3 * (end >> 1) + axis] : steps[3 * (end >> 1) + axis];
        if (!seen[other]) fromRoot[3 * other + axis] = fromRoot[3 * ball + axis] + step;
        gap += Math.abs(fromRoot[3 * ball + axis] + step - fromRoot[3 * other + axis]);
        length += Math.abs(step);
        square += step * step;
      }
      if (gap > OPEN_RING * length + 1e-3) endless = true;
      if (seen[other]) continue;
      longestBond = Math.max(longestBond, Math.sqrt(square));
      seen[other] = 1;
      parents[other] = ball;
      roots[other] = roots[ball];
      order[filled++] = other;
    }
    return endless;
  }

  for (let root = 0; root < count; root++) {
    if (seen[root]) continue;
    const start = filled;
    let endless = false;
    seen[root] = 1;
    roots[root] = parents[root] = order[filled++] = root;
    for (let at = start; at < filled; at++) {
      if (branchFrom(order[at])) endless = true;
      if (at % ATOMS_PER_STEP === 0) yield;
    }
    if (endless) for (const ball of order.subarray(start, filled)) roots[ball] = parents[ball] = ball;
  }
  return { roots, parents, order, longestBond };
}

const [PLAIN, METAL, NO_ELEMENT] = [0, 1, 2];

/** A 1 for each atom of water. Most of a simulation is water, whose residues tell its molecules with no search. */
async function markWater(scope: FrameScope): Promise<Uint32Array> {
  const names = await readColumn(scope, scope.source.dataset.description.roles.residueName);
  const marks = new Uint32Array(scope.frame.count);
  if (names) await inTurn(() => mapClasses(names, marks, (name) => Number(residueKind(name) === 'water')));
  return marks;
}

/** An ion's hold on other residues does not last, and a bead or a virtual site belongs with its residue. */
async function byResidues(
  scope: FrameScope,
  bonds: PeriodicBonds,
  places: Float64Array,
  water: Uint32Array,
): Promise<PeriodicBonds> {
  const { source, frame } = scope;
  const { description } = source.dataset;
  const residues = await source.load(residuesPiece(frame, description, source.load));
  const elements = await readColumn(scope, description.roles.element);
  return inTurn(() => {
    const sorts = new Uint32Array(frame.count).fill(NO_ELEMENT);
    const sortOf = (symbol: string): number =>
      findElement(symbol) ? (findElement(symbol)?.metal ? METAL : PLAIN) : NO_ELEMENT;
    if (elements) mapClasses(elements, sorts, sortOf);
    const { pairs, steps } = { pairs: bonds.pairs.slice(), steps: bonds.steps.slice() };
    for (let at = 0; at < pairs.length; at += 2) {
      if (residues[pairs[at]] === residues[pairs[at + 1]]) continue;
      if (sorts[pairs[at]] !== METAL && sorts[pairs[at + 1]] !== METAL) continue;
      pairs[at + 1] = pairs[at];
      steps.fill(0, 1.5 * at, 1.5 * at + 3);
    }
    const leaders = new Int32Array(frame.count + frame.skipped + 1).fill(-1);
    for (let ball = 0; ball < frame.count; ball++)
      if (leaders[residues[ball]] < 0 || sorts[ball] !== NO_ELEMENT) leaders[residues[ball]] = ball;
    const ties: number[] = [];
    for (let ball = 0; ball < frame.count; ball++)
      if ((sorts[ball] === NO_ELEMENT || water[ball]) && leaders[residues[ball]] !== ball)
        ties.push(leaders[residues[ball]], ball);
    return joinBondLists([{ pairs, steps }, withNearestSteps(Uint32Array.from(ties), places, frame.cell)]);
  });
}

function hasResidues({ source, frame }: FrameScope): boolean {
  return findColumn(frame, source.dataset.description.roles.residueNumber) !== undefined;
}

async function findMolecules(scope: FrameScope): Promise<Molecules> {
  const places = await readPlaces(scope);
  const water = hasResidues(scope) ? await markWater(scope) : undefined;
  const bonds = await readPeriodicBonds(scope, places, water);
  const lasting = water ? await byResidues(scope, bonds, places, water) : bonds;
  return inTurns(growTrees(lasting, scope.frame.count));
}

const idsKey = (frame: ChunkedFrame): string => frameKey(frame, (chunk) => [frame.ids(chunk)]);

/** For each ball another, once all have `moved` to new places. */
function moveLinks(links: Uint32Array, moved: Int32Array): Uint32Array {
  const result = new Uint32Array(links.length);
  for (let ball = 0; ball < links.length; ball++) result[moved[ball]] = moved[links[ball]];
  return result;
}

/** The first frame's molecules in another frame's order of balls, unless that has other balls. */
async function carryOver(scope: FrameScope): Promise<Molecules | undefined> {
  const first = { ...scope, frame: scope.source.first };
  const known = first.frame.count === scope.frame.count && (await moleculesOf(first));
  if (!known) return undefined;
  const [theirs, ours] = await Promise.all([readIds(first), readIds(scope)]);
  return inTurn(() => {
    const moved = createIdFinder(ours)(theirs);
    if (moved.includes(-1)) return undefined;
    let order: Uint32Array | undefined;
    return {
      roots: moveLinks(known.roots, moved),
      parents: moveLinks(known.parents, moved),
      // Measuring does without it.
      get order() {
        order ??= pickValues(new Uint32Array(moved.buffer), known.order);
        return order;
      },
      longestBond: known.longestBond,
    };
  });
}

/** By the first frame's dataset, so that they go when it does. */
const caches = new WeakMap<object, Recent<string, Promise<Molecules>>>();

/**
 * Undefined where the frame is not periodic, or tells nothing of bonds. In a file of residues the first frame's bonds
 * hold throughout. Bare elements may react, so theirs are found in each frame.
 */
export async function moleculesOf(scope: FrameScope): Promise<Molecules | undefined> {
  const { source, frame } = scope;
  const { dataset, first } = source;
  const byResidue = hasResidues(scope);
  const lasting = byResidue || frame.bonds !== undefined;
  if (!isPeriodic(frame.cell) || frame.count === 0) return undefined;
  if (!lasting && !findColumn(frame, dataset.description.roles.element)) return undefined;
  if (frame.count > MOST_ATOMS[lasting ? 'lasting' : 'passing']) return undefined;
  const key = byResidue
    ? idsKey(frame)
    : (frame.bonds?.key ?? frameKey(frame, (chunk) => [frame.positions(chunk)]) + JSON.stringify(frame.cell));
  const cache = caches.get(dataset) ?? new Recent(3);
  caches.set(dataset, cache);
  async function find(): Promise<Molecules> {
    if (!byResidue || !isPeriodic(first.cell)) return findMolecules(scope);
    if (key === idsKey(first)) return findMolecules({ source, frame: first });
    return (await carryOver(scope)) ?? findMolecules(scope);
  }
  return cache.load(key, find);
}
