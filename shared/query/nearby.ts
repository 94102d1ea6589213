import type { Steps } from '../async/steps.ts';
import type { Lattice } from '../chemistry/lattice.ts';
import type { Positions } from '../data/frame.ts';
import type { Mask } from './masks.ts';

const LEAF_POINTS = 12;
/** Points and boxes that are looked at between pauses. */
const WORK_PER_STEP = 200_000;
/** A node is its box's least and greatest corner, its run of points, and its first child. */
const [FIRST, END, CHILD, NODE] = [6, 7, 8, 9];

/**
 * Tells which balls lie near any of some points. It is a k-d tree whose nodes are split when a search first
 * enters them, so a few balls among a million points cost little, and no distance is too long or too short.
 */
export class Neighbourhood {
  readonly #points: Float64Array;
  readonly #reachSquared: number;
  readonly #lattice?: Lattice;
  #nodes = new Float64Array(64 * NODE);
  #filled = 0;
  #work = 0;
  /** The point that was last found, which the next ball along a curve or a chain is often near too. */
  #recent = 0;
  readonly #stack: number[] = [];

  /** `points` is x, y, z for each, and is reordered. With a lattice, it holds their images round the cell. */
  constructor(points: Float64Array, distance: number, lattice?: Lattice) {
    this.#points = points;
    // The neighbours in a lattice lie at exactly the distance that people ask for, less rounding.
    this.#reachSquared = distance * distance * (1 + 1e-9);
    this.#lattice = lattice;
    this.#addNode(0, points.length);
  }

  /** Clears the mark of each ball that is near no point. */
  *keepNear(positions: Positions, mask: Mask): Steps {
    if (this.#points.length === 0) mask.fill(0);
    for (let ball = 0; ball < mask.length; yield) ball = this.#keepSome(positions, mask, ball);
  }

  #keepSome({ x, y, z }: Positions, mask: Mask, first: number): number {
    const [place, lattice] = [new Float64Array(3), this.#lattice];
    let ball = first;
    for (this.#work = 0; ball < mask.length && this.#work < WORK_PER_STEP; ball++) {
      if (mask[ball] === 0) continue;
      place[0] = x[ball];
      place[1] = y[ball];
      place[2] = z[ball];
      lattice?.wrap(place);
      mask[ball] = +(this.#gapSquared(0, place) <= this.#reachSquared && this.#reaches(place));
    }
    return ball;
  }

  #gapSquared(node: number, place: Float64Array): number {
    const nodes = this.#nodes;
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const below = nodes[node + axis] - place[axis];
      const above = place[axis] - nodes[node + 3 + axis];
      // Twice the greater of each and zero, without a branch.
      const gap = below + Math.abs(below) + (above + Math.abs(above));
      sum += gap * gap;
    }
    return sum / 4;
  }

  #isNear(point: number, place: Float64Array): boolean {
    const x = this.#points[point] - place[0];
    const y = this.#points[point + 1] - place[1];
    const z = this.#points[point + 2] - place[2];
    return x * x + y * y + z * z <= this.#reachSquared;
  }

  #reaches(place: Float64Array): boolean {
    if (this.#isNear(this.#recent, place)) return true;
    const stack = this.#stack;
    stack[0] = 0;
    for (let depth = 1; depth > 0; ) {
      const node = stack[--depth];
      this.#work += LEAF_POINTS;
      const child = this.#nodes[node + CHILD] | 0 || this.#split(node);
      if (child < 0) {
        const end = this.#nodes[node + END] | 0;
        for (this.#recent = this.#nodes[node + FIRST] | 0; ; this.#recent += 3) {
          if (this.#isNear(this.#recent, place)) return true;
          if (this.#recent + 3 === end) break;
        }
        continue;
      }
      const [lower, upper] = [this.#gapSquared(child, place), this.#gapSquared(child + NODE, place)];
      // The nearer child goes on last, and so is searched first.
      if (Math.max(lower, upper) <= this.#reachSquared) stack[depth++] = lower < upper ? child + NODE : child;
      if (Math.min(lower, upper) <= this.#reachSquared) stack[depth++] = lower < upper ? child : child + NODE;
    }
    return false;
  }

  #addNode(first: number, end: number): number {
    if (this.#filled === this.#nodes.length) {
      const grown = new Float64Array(2 * this.#filled);
      grown.set(this.#nodes);
      this.#nodes = grown;
    }
    const [node, nodes, points] = [this.#filled, this.#nodes, this.#points];
    for (let axis = 0; axis < 3; axis++) {
      let [least, most] = [Infinity, -Infinity];
      for (let at = first + axis; at < end; at += 3) {
        if (points[at] < least) least = points[at];
        if (points[at] > most) most = points[at];
      }
      nodes[node + axis] = least;
      nodes[node + 3 + axis] = most;
    }
    nodes[node + FIRST] = first;
    nodes[node + END] = end;
    nodes[node + CHILD] = end - first <= 3 * LEAF_POINTS ? -1 : 0;
    this.#filled += NODE;
    return node;
  }

  /** Halves a node's box across its longest side. Gives the first child, or -1 if its points all coincide. */
  #split(node: number): number {
    const [nodes, points] = [this.#nodes, this.#points];
    const side = (axis: number): number => nodes[node + 3 + axis] - nodes[node + axis];
    const axis = side(0) >= side(1) && side(0) >= side(2) ? 0 : side(1) >= side(2) ? 1 : 2;
    const middle = nodes[node + axis] + side(axis) / 2;
    const [first, end] = [nodes[node + FIRST] | 0, nodes[node + END] | 0];
    let cut = first;
    for (let at = first; at < end; at += 3) {
      if (points[at + axis] >= middle) continue;
      for (let part = 0; part < 3; part++) {
        const moved = points[cut + part];
        points[cut + part] = points[at + part];
        points[at + part] = moved;
      }
      cut += 3;
    }
    this.#work += end - first;
    const coincide = cut === first || cut === end;
    if (coincide) nodes[node + END] = first + 3;
    const child = coincide ? -1 : this.#addNode(first, cut);
    if (!coincide) this.#addNode(cut, end);
    this.#nodes[node + CHILD] = child;
    return child;
  }
}
