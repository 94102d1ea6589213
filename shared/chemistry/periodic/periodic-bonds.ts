import type { Steps } from '../../async/steps.ts';
import { inTurn, inTurns } from '../../async/time-slices.ts';
import { countUp, joinValues, pickRows } from '../../data/columns.ts';
import { findColumn } from '../../data/fields.ts';
import type { Cell } from '../../data/frame.ts';
import { mapClasses } from '../../data/map-classes.ts';
import { inParts } from '../atom-grid.ts';
import { createUnwrap } from '../cell.ts';
import { findElement } from '../elements.ts';
import { type Atoms, findBonds, isIonic, TOLERANCE } from '../find-bonds.ts';
import { createLattice, type Lattice } from '../lattice.ts';
import { type FrameScope, readColumn } from './frame-reading.ts';

/** Bonds that may pass through the cell's walls. In a small cell two atoms can have several, to different images. */
export interface PeriodicBonds {
  pairs: Uint32Array;
  /** For each pair, x, y and z of the way from its first atom to the image of its second. */
  steps: Float32Array;
}

/** A real cell is at least half as wide as a bond is long. */
const FURTHEST_IMAGE = 2;

/** The atoms inside the cell, then the images that are within `reach` of it on one side of each pair of walls. */
function* surround(
  places: Float64Array,
  { origin }: Cell,
  lattice: Lattice,
  reach: number,
): Steps<{ positions: Float32Array; atoms: Uint32Array }> {
  const count = places.length / 3;
  const margins = lattice.fractionsWithin(reach).map((margin) => Math.min(margin, FURTHEST_IMAGE));
  const [place, image, fractions] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  const inside = new Float32Array(places.length);
  const [images, imaged]: number[][] = [[], []];
  const first = (axis: number): number => Math.ceil(-margins[axis] - fractions[axis]);
  const last = (axis: number): number => margins[axis] && Math.floor(1 + margins[axis] - fractions[axis]);
  yield* inParts(count, (start, end) => {
    for (let atom = start; atom < end; atom++) {
      for (let axis = 0; axis < 3; axis++) place[axis] = places[3 * atom + axis];
      lattice.wrap(place);
      lattice.fractions(place, fractions);
      for (let axis = 0; axis < 3; axis++) inside[3 * atom + axis] = place[axis] - origin[axis];
      // A bond to an image is also one from the opposite image, so half of the images find them all.
      for (let a = 0; a <= last(0); a++)
        for (let b = a ? first(1) : 0; b <= last(1); b++)
          for (let c = a || b ? first(2) : 1; c <= last(2); c++) {
            image.set(place);
            lattice.move(image, 0, a, b, c);
            images.push(image[0] - origin[0], image[1] - origin[1], image[2] - origin[2]);
            imaged.push(atom);
          }
    }
  });
  const atoms = new Uint32Array(count + imaged.length);
  for (let atom = 0; atom < count; atom++) atoms[atom] = atom;
  atoms.set(imaged, count);
  return { positions: joinValues([inside, Float32Array.from(images)]) as Float32Array, atoms };
}

function* findThroughWalls(
  places: Float64Array,
  { elements, alternateLocations, ionic }: Omit<Atoms, 'positions'>,
  cell: Cell,
  lattice: Lattice,
): Steps<PeriodicBonds> {
  const count = places.length / 3;
  let largest = 0;
  mapClasses(elements, new Uint32Array(count), (symbol) => {
    largest = Math.max(largest, findElement(symbol)?.covalent ?? 0);
    return 0;
  });
  const { positions, atoms } = yield* surround(places, cell, lattice, 2 * largest + TOLERANCE);
  const pairs = yield* findBonds({
    positions,
    elements: pickRows(elements, atoms),
    alternateLocations: alternateLocations && pickRows(alternateLocations, atoms),
    ionic,
  });
  const steps = new Float32Array(1.5 * pairs.length);
  let kept = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    const from = pairs[at];
    const to = pairs[at + 1];
    if (from >= count && to >= count) continue;
    for (let axis = 0; axis < 3; axis++)
      steps[3 * kept + axis] = positions[3 * to + axis] - positions[3 * from + axis];
    pairs[2 * kept] = atoms[from];
    pairs[2 * kept++ + 1] = atoms[to];
  }
  return { pairs: pairs.subarray(0, 2 * kept), steps: steps.subarray(0, 3 * kept) };
}

/** Each of the pairs, to the nearest image. */
export function withNearestSteps(
  pairs: Uint32Array,
  places: Float64Array,
  cell: Cell | undefined,
): PeriodicBonds {
  const [unwrap, step] = [createUnwrap(cell), new Float64Array(3)];
  const steps = new Float32Array(1.5 * pairs.length);
  for (let bond = 0; bond < pairs.length / 2; bond++) {
    for (let axis = 0; axis < 3; axis++)
      step[axis] = places[3 * pairs[2 * bond + 1] + axis] - places[3 * pairs[2 * bond] + axis];
    unwrap(step);
    for (let axis = 0; axis < 3; axis++) steps[3 * bond + axis] = step[axis];
  }
  return { pairs, steps };
}

export function joinBondLists(lists: readonly PeriodicBonds[]): PeriodicBonds {
  if (lists.length === 1) return lists[0];
  return {
    pairs: joinValues([new Uint32Array(), ...lists.map(({ pairs }) => pairs)]) as Uint32Array,
    steps: joinValues([new Float32Array(), ...lists.map(({ steps }) => steps)]) as Float32Array,
  };
}

/**
 * The file's bonds and those found by distance, as they are drawn, but through the walls too. Some may come twice.
 * None is looked for at an atom that `skipped` has a 1 for.
 */
export async function readPeriodicBonds(
  scope: FrameScope,
  places: Float64Array,
  skipped?: Uint32Array,
): Promise<PeriodicBonds> {
  const { source, frame } = scope;
  const { roles } = source.dataset.description;
  const { bonds, cell } = frame;
  const lattice = createLattice(cell);
  const listed = bonds && (await source.load({ ...bonds, key: `bonds:${bonds.key}` }));
  const lists = listed?.length ? [await inTurn(() => withNearestSteps(listed, places, cell))] : [];
  const listsAll = lists.length > 0 && !findColumn(frame, roles.atomName);
  const elements = listsAll ? undefined : await readColumn(scope, roles.element);
  if (elements && cell && lattice) {
    const alternateLocations = await readColumn(scope, roles.alternateLocation);
    const kept = countUp(frame.count).filter((atom) => !skipped?.[atom]);
    const own = new Float64Array(3 * kept.length);
    for (let at = 0; at < own.length; at++) own[at] = places[3 * kept[Math.floor(at / 3)] + (at % 3)];
    const atoms = {
      elements: pickRows(elements, kept),
      alternateLocations: alternateLocations && pickRows(alternateLocations, kept),
      ionic: isIonic(frame, source.dataset.description),
    };
    const { pairs, steps } = await inTurns(findThroughWalls(own, atoms, cell, lattice));
    lists.push({ pairs: pairs.map((atom) => kept[atom]), steps });
  }
  return joinBondLists(lists);
}
