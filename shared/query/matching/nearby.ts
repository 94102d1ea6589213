import type { Steps } from '../../async/steps.ts';
import type { Lattice } from '../../chemistry/lattice.ts';
import type { Positions } from '../../data/frame.ts';
import type { Box } from '../../projection/camera.ts';
import { countMarked, type Mask, nextMarked } from '../masks.ts';
import { PointTree } from './point-tree.ts';

/** Points and boxes that are looked at between pauses. */
const WORK_PER_STEP = 300_000;
const POINTS_PER_STEP = 4096;
/** A sieve pays only while there are this many times more balls than points. */
const SPARSE = 16;
const MOST_CELLS = 2 ** 22;

/** A grid whose cells are marked round some points, so that one look rules out most places. */
class Sieve {
  readonly #corner: Float64Array;
  readonly #sides: Int32Array;
  readonly #cells: Uint8Array;
  readonly #reach: number;
  readonly #perUnit: number;

  constructor(bounds: Float64Array, distance: number, mostCells: number) {
    // With room for rounding, also where the distance is 0.
    const reach = distance + 1e-9 * Math.max(distance, ...bounds.map(Math.abs));
    const spans = [0, 1, 2].map((axis) => bounds[3 + axis] - bounds[axis] + 2 * reach);
    const sidesFor = (edge: number): number[] => spans.map((span) => Math.floor(span / edge) + 1);
    let edge = Math.max(reach / 2, Math.max(...spans) / mostCells) || 1;
    while (sidesFor(edge).reduce((cells, side) => cells * side) > mostCells) edge *= 1.1;
    this.#corner = bounds.slice(0, 3).map((least) => least - reach);
    this.#sides = Int32Array.from(sidesFor(edge));
    this.#cells = new Uint8Array(this.#sides[0] * this.#sides[1] * this.#sides[2]);
    this.#reach = reach;
    this.#perUnit = 1 / edge;
  }

  #cellAlong(axis: number, coordinate: number): number {
    return (
      Math.max(0, Math.min(this.#sides[axis] - 1, (coordinate - this.#corner[axis]) * this.#perUnit)) | 0
    );
  }

  /** How far a coordinate lies outside a cell, along one axis. */
  #gap(axis: number, cell: number, coordinate: number): number {
    const inside = (coordinate - this.#corner[axis]) * this.#perUnit - cell;
    return Math.max(0, -inside, inside - 1) / this.#perUnit;
  }

  /** Marks the cells that a ball round each point touches, row by row. */
  add(points: Float64Array): void {
    const cells = this.#cells;
    const sides = this.#sides;
    const reach = this.#reach;
    for (let at = 0; at < points.length; at += 3) {
      const firstY = this.#cellAlong(1, points[at + 1] - reach);
      const lastY = this.#cellAlong(1, points[at + 1] + reach);
      const lastZ = this.#cellAlong(2, points[at + 2] + reach);
      for (let z = this.#cellAlong(2, points[at + 2] - reach); z <= lastZ; z++) {
        const discSquared = reach * reach - this.#gap(2, z, points[at + 2]) ** 2;
        for (let y = firstY; y <= lastY; y++) {
          const halfRow = Math.sqrt(discSquared - this.#gap(1, y, points[at + 1]) ** 2);
          if (Number.isNaN(halfRow)) continue;
          const row = (z * sides[1] + y) * sides[0];
          const lastX = this.#cellAlong(0, points[at] + halfRow);
          for (let x = this.#cellAlong(0, points[at] - halfRow); x <= lastX; x++) cells[row + x] = 1;
        }
      }
    }
  }

  /** False only where no point is within reach. */
  passes(place: Float64Array): boolean {
    const corner = this.#corner;
    const sides = this.#sides;
    const x = (place[0] - corner[0]) * this.#perUnit;
    const y = (place[1] - corner[1]) * this.#perUnit;
    const z = (place[2] - corner[2]) * this.#perUnit;
    const isInside = x >= 0 && x < sides[0] && y >= 0 && y < sides[1] && z >= 0 && z < sides[2];
    return isInside && this.#cells[((z | 0) * sides[1] + (y | 0)) * sides[0] + (x | 0)] === 1;
  }
}

export function pointsOf({ x, y, z }: Positions, mask: Mask): Float64Array {
  const points = new Float64Array(3 * countMarked(mask));
  for (let ball = mask.indexOf(1), at = 0; ball >= 0; ball = nextMarked(mask, ball)) {
    points[at++] = x[ball];
    points[at++] = y[ball];
    points[at++] = z[ball];
  }
  return points;
}

/** Clears the mark of each ball of a chunk that is near none of the points. */
export interface KeepNear {
  (positions: Positions, mask: Mask): Steps;
  /** Whether none of the balls in a box can be near. */
  misses?(box: Box): boolean;
}

function keepSome(
  tree: PointTree,
  sieve: Sieve | undefined,
  lattice: Lattice | undefined,
  { x, y, z }: Positions,
  mask: Mask,
  first: number,
): number {
  const place = new Float64Array(3);
  let ball = first;
  for (tree.work = 0; ball < mask.length && tree.work < WORK_PER_STEP; ball++) {
    if (mask[ball] === 0) continue;
    place[0] = x[ball];
    place[1] = y[ball];
    place[2] = z[ball];
    lattice?.wrap(place);
    mask[ball] = (sieve === undefined || sieve.passes(place)) && tree.reaches(place) ? 1 : 0;
  }
  return ball;
}

/** `points` is x, y, z for each, and is reordered. With a `lattice`, each ball is first wrapped into its cell. */
export function* prepareNear(
  points: Float64Array,
  distance: number,
  ballCount: number,
  lattice?: Lattice,
): Steps<KeepNear> {
  // The neighbours in a crystal lie at exactly the distance that people ask for, less rounding.
  const reach = distance * (1 + 1e-9);
  const tree = points.length > 0 ? new PointTree(points, reach) : undefined;
  const isSparse =
    (points.length / 3) * SPARSE < ballCount &&
    tree?.bounds.every((bound) => Math.abs(bound) + reach < 1e150);
  const sieve =
    tree && isSparse ? new Sieve(tree.bounds, reach, Math.min(MOST_CELLS, 4 * ballCount)) : undefined;
  for (let at = 0; sieve && at < points.length; at += 3 * POINTS_PER_STEP)
    yield sieve.add(points.subarray(at, at + 3 * POINTS_PER_STEP));
  const keep: KeepNear = function* (positions, mask) {
    if (!tree) mask.fill(0);
    else
      for (let ball = 0; ball < mask.length; yield)
        ball = keepSome(tree, sieve, lattice, positions, mask, ball);
  };
  const bounds = tree?.bounds;
  keep.misses = ({ min, max }) =>
    !bounds ||
    (!lattice && min.some((low, axis) => low - bounds[3 + axis] > reach || bounds[axis] - max[axis] > reach));
  return keep;
}
