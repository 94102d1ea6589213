const LEAF_POINTS = 24;
/** A node is its box's least and greatest corner, its run of points, its first child and its parent. */
const FIRST = 6;
const END = 7;
const CHILD = 8;
const PARENT = 9;
const NODE = 10;
/** In place of a child. */
const UNSPLIT = 0;
const LEAF = -1;

/**
 * Tells whether a place is within reach of any of some points. It is a k-d tree whose nodes are split when a
 * search first enters them, so a few searches among a million points cost little, and any reach suits it.
 */
export class PointTree {
  /** Grows with the points and boxes that are looked at, so that a caller knows when to pause. */
  work = 0;
  readonly #points: Float64Array;
  readonly #reachSquared: number;
  #nodes = new Float64Array(64 * NODE);
  #filled = 0;
  /** The leaf and point that were last found. The next ball along a curve or a chain is seldom far from them. */
  #recentLeaf = 0;
  #recentPoint = 0;

  /** `points` is x, y, z for each of at least one, and is reordered. */
  constructor(points: Float64Array, reach: number) {
    this.#points = points;
    this.#reachSquared = reach * reach;
    this.#addNode(0, points.length, 0);
  }

  /** The least and then the greatest corner of all the points. */
  get bounds(): Float64Array {
    return this.#nodes.slice(0, 6);
  }

  reaches(place: Float64Array): boolean {
    if (this.#isNear(this.#recentPoint, place)) return true;
    if (this.#gapSquared(0, place) > this.#reachSquared) return false;
    let node = this.#recentLeaf;
    if (this.#search(node, place)) return true;
    while (node !== 0) {
      const parent = this.#nodes[node + PARENT] | 0;
      const sibling = this.#nodes[parent + CHILD] === node ? node + NODE : node - NODE;
      if (this.#gapSquared(sibling, place) <= this.#reachSquared && this.#search(sibling, place)) return true;
      node = parent;
    }
    return false;
  }

  #search(node: number, place: Float64Array): boolean {
    this.work += LEAF_POINTS;
    if (this.#nodes[node + CHILD] === UNSPLIT) this.#split(node);
    const child = this.#nodes[node + CHILD] | 0;
    if (child === LEAF) {
      const end = this.#nodes[node + END] | 0;
      for (let point = this.#nodes[node + FIRST] | 0; point < end; point += 3) {
        if (!this.#isNear(point, place)) continue;
        this.#recentLeaf = node;
        this.#recentPoint = point;
        return true;
      }
      return false;
    }
    const lower = this.#gapSquared(child, place);
    const upper = this.#gapSquared(child + NODE, place);
    if (Math.min(lower, upper) > this.#reachSquared) return false;
    if (this.#search(lower < upper ? child : child + NODE, place)) return true;
    return (
      Math.max(lower, upper) <= this.#reachSquared &&
      this.#search(lower < upper ? child + NODE : child, place)
    );
  }

  #gapSquared(node: number, place: Float64Array): number {
    const nodes = this.#nodes;
    const x = outside(nodes[node] - place[0], place[0] - nodes[node + 3]);
    const y = outside(nodes[node + 1] - place[1], place[1] - nodes[node + 4]);
    const z = outside(nodes[node + 2] - place[2], place[2] - nodes[node + 5]);
    return x * x + y * y + z * z;
  }

  #isNear(point: number, place: Float64Array): boolean {
    const points = this.#points;
    const x = points[point] - place[0];
    const y = points[point + 1] - place[1];
    const z = points[point + 2] - place[2];
    return x * x + y * y + z * z <= this.#reachSquared;
  }

  #addNode(first: number, end: number, parent: number): void {
    if (this.#filled === this.#nodes.length) {
      const grown = new Float64Array(2 * this.#filled);
      grown.set(this.#nodes);
      this.#nodes = grown;
    }
    const node = this.#filled;
    const nodes = this.#nodes;
    const points = this.#points;
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = first + axis; at < end; at += 3) {
        if (points[at] < least) least = points[at];
        if (points[at] > most) most = points[at];
      }
      nodes[node + axis] = least;
      nodes[node + 3 + axis] = most;
    }
    nodes[node + FIRST] = first;
    nodes[node + END] = end;
    nodes[node + CHILD] = end - first <= 3 * LEAF_POINTS ? LEAF : UNSPLIT;
    nodes[node + PARENT] = parent;
    this.#filled += NODE;
  }

  /** Halves a node's box across its longest side. */
  #split(node: number): void {
    const nodes = this.#nodes;
    let axis = 0;
    for (let other = 1; other < 3; other++)
      if (nodes[node + 3 + other] - nodes[node + other] > nodes[node + 3 + axis] - nodes[node + axis])
        axis = other;
    const first = nodes[node + FIRST] | 0;
    const end = nodes[node + END] | 0;
    const cut = partition(
      this.#points,
      first,
      end,
      axis,
      nodes[node + axis] / 2 + nodes[node + 3 + axis] / 2,
    );
    this.work += end - first;
    if (cut === first || cut === end) {
      // The points coincide, so one stands for all.
      nodes[node + END] = first + 3;
      nodes[node + CHILD] = LEAF;
      return;
    }
    nodes[node + CHILD] = this.#filled;
    this.#addNode(first, cut, node);
    this.#addNode(cut, end, node);
  }
}

/** Whichever of the two is above zero, or else zero, without a branch. */
function outside(below: number, above: number): number {
  return (below + Math.abs(below) + (above + Math.abs(above))) / 2;
}

/** Moves the points below `middle` to the front, without a branch, and says where they end. */
function partition(points: Float64Array, first: number, end: number, axis: number, middle: number): number {
  let cut = first;
  for (let at = first; at < end; at += 3) {
    const isBelow = +(points[at + axis] < middle);
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    points[at] = points[cut];
    points[at + 1] = points[cut + 1];
    points[at + 2] = points[cut + 2];
    points[cut] = x;
    points[cut + 1] = y;
    points[cut + 2] = z;
    cut += 3 * isBelow;
  }
  return cut;
}
