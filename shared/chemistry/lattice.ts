import { mat3 } from 'gl-matrix';
import type { Cell } from '../data/frame.ts';
import { boxCorners } from '../projection/box.ts';
import type { Box } from '../projection/camera.ts';
import { add, dot, mapAxes, scale, ZERO } from '../projection/vector.ts';

/** From one fraction of a cell's vector to another. */
export type Span = readonly [least: number, most: number];

/** The repeats of a cell along its periodic vectors, at any angles. */
export class Lattice {
  readonly #origin: Float64Array;
  /** Three rows, of zeros where the cell does not repeat. */
  readonly #vectors: Float64Array;
  /** Row by row, what gives a step's fraction of each vector. */
  readonly #duals: Float64Array;
  /** The greatest fraction of each vector that the step to a nearest image can have. */
  readonly #farthest: readonly number[];

  /** `inverse` is that of the matrix of the vectors' dot products. */
  constructor({ origin, vectors }: Cell, inverse: ArrayLike<number>) {
    const weights = [0, 1, 2].map((row) => mapAxes((column) => inverse[3 * row + column]));
    const duals = weights.map((row) =>
      vectors.reduce((sum, vector, at) => add(sum, scale(vector, row[at])), ZERO),
    );
    this.#origin = Float64Array.from(origin);
    this.#vectors = Float64Array.from(vectors.flat());
    this.#duals = Float64Array.from(duals.flat());
    // No shortest step reaches more than halfway along any of the vectors.
    this.#farthest = weights.map((row) =>
      vectors.reduce((sum, vector, at) => sum + (Math.abs(row[at]) * dot(vector, vector)) / 2, 0),
    );
  }

  #fraction(place: Float64Array, row: number): number {
    const duals = this.#duals;
    const origin = this.#origin;
    return (
      (place[0] - origin[0]) * duals[row] +
      (place[1] - origin[1]) * duals[row + 1] +
      (place[2] - origin[2]) * duals[row + 2]
    );
  }

  /** Writes a place's fraction of each vector, which is 0 where the cell does not repeat. */
  fractions(place: Float64Array, out: Float64Array): Float64Array {
    for (let row = 0; row < 3; row++) out[row] = this.#fraction(place, 3 * row);
    return out;
  }

  /** Moves the triple that begins at `at` by so many of each vector. */
  move(triples: Float64Array, at: number, a: number, b: number, c: number): void {
    const vectors = this.#vectors;
    for (let axis = 0; axis < 3; axis++)
      triples[at + axis] += a * vectors[axis] + b * vectors[3 + axis] + c * vectors[6 + axis];
  }

  /** The greatest fraction of each vector that a step of this length can have. */
  fractionsWithin(reach: number): number[] {
    return [0, 3, 6].map((row) => reach * Math.hypot(...this.#duals.subarray(row, row + 3)));
  }

  /** Moves a place to its image inside the cell. */
  wrap(place: Float64Array): void {
    const a = this.#fraction(place, 0);
    const b = this.#fraction(place, 3);
    const c = this.#fraction(place, 6);
    if (a >= 0 && a < 1 && b >= 0 && b < 1 && c >= 0 && c < 1) return;
    this.move(place, 0, -Math.floor(a), -Math.floor(b), -Math.floor(c));
  }

  /** The least and greatest fraction of each vector among the places in a box. */
  spansOf(box: Box): Span[] {
    const corners = boxCorners(box).map((corner) => Float64Array.from(corner));
    return [0, 3, 6].map((row) => {
      const fractions = corners.map((corner) => this.#fraction(corner, row));
      return [Math.min(...fractions), Math.max(...fractions)];
    });
  }

  /** Every image of the points that can be the nearest to a place within the spans, and within `reach` of it. */
  images(points: Float64Array, reach: number, spans: readonly Span[]): Float64Array {
    const margins = this.fractionsWithin(reach).map((fraction, row) =>
      this.#farthest[row] === 0 ? 0 : Math.min(this.#farthest[row], fraction) + 1e-6,
    );
    const [place, least, most] = [new Float64Array(3), new Int32Array(3), new Int32Array(3)];
    const vectors = this.#vectors;
    let images = new Float64Array(points.length + 3);
    let filled = 0;
    for (let point = 0; point < points.length; point += 3) {
      for (let axis = 0; axis < 3; axis++) place[axis] = points[point + axis];
      this.wrap(place);
      for (let row = 0; row < 3; row++) {
        const fraction = this.#fraction(place, 3 * row);
        least[row] = margins[row] && Math.ceil(spans[row][0] - margins[row] - fraction);
        most[row] = margins[row] && Math.floor(spans[row][1] + margins[row] - fraction);
      }
      for (let a = least[0]; a <= most[0]; a++)
        for (let b = least[1]; b <= most[1]; b++)
          for (let c = least[2]; c <= most[2]; c++) {
            if (filled === images.length) {
              const grown = new Float64Array(2 * filled);
              grown.set(images);
              images = grown;
            }
            for (let axis = 0; axis < 3; axis++)
              images[filled++] =
                place[axis] + a * vectors[axis] + b * vectors[3 + axis] + c * vectors[6 + axis];
          }
    }
    return images.subarray(0, filled);
  }
}

/** Of the volume that its vectors would span at right angles. A flatter cell is a mistake, with endless images. */
const FLATTEST = 0.02;

/** Undefined where nothing repeats. */
export function createLattice(cell: Cell | undefined): Lattice | undefined {
  if (!cell) return undefined;
  const [a, b, c] = cell.vectors.map((vector, axis) => (cell.periodic[axis] ? vector : ZERO));
  const vectors = [a, b, c] as const;
  if (vectors.every((vector) => dot(vector, vector) === 0)) return undefined;
  const products = vectors.flatMap((first, row) =>
    vectors.map((second, column) => dot(first, second) || Number(row === column)),
  );
  const spread = mat3.determinant(products) / (products[0] * products[4] * products[8]);
  const inverse = spread > FLATTEST ** 2 && mat3.invert(new Array<number>(9), products);
  return inverse ? new Lattice({ ...cell, vectors }, inverse) : undefined;
}
