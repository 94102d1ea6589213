import { type Drawing, meshRunOf } from '../../raster/drawing.ts';
import { Triangle } from '../../raster/meshes/triangle.ts';
import { RUN_LENGTH } from '../../raster/runs.ts';
import { element, round } from '../markup.ts';
import type { Point, SvgShape } from './shape.ts';

/** SVG cannot blend three colours, so a triangle is quartered while it is this long and its light this uneven. */
const LONG_SIDE = 8;
const UNEVEN_LEVELS = 8;
const MOST_QUARTERINGS = 4;

const triangle = new Triangle();

export interface TrianglePaints {
  /** The packed colour at a point of the picture. */
  litAt(point: Point): number;
  fillOf(lit: number): string;
}

function mean(...points: Point[]): Point {
  const of = (axis: 'x' | 'y'): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: of('x'), y: of('y') };
}

function levelsBetween(first: number, second: number): number {
  return Math.max(
    ...[0, 8, 16].map((shift) => Math.abs(((first >> shift) & 255) - ((second >> shift) & 255))),
  );
}

/** The stroke closes the hairline gaps that smoothing leaves between neighbours. */
function facets(corners: Point[], paints: TrianglePaints, quarterings: number): string {
  const [a, b, c] = corners;
  const middle = mean(a, b, c);
  const lit = paints.litAt(middle);
  const isLong = corners.some(({ x, y }) => 2 * Math.hypot(x - middle.x, y - middle.y) > LONG_SIDE);
  const isUneven = (corner: Point): boolean =>
    2 * levelsBetween(paints.litAt(mean(corner, middle)), lit) > UNEVEN_LEVELS;
  if (quarterings > 0 && isLong && corners.some(isUneven)) {
    const [ab, bc, ca] = [mean(a, b), mean(b, c), mean(c, a)];
    const quarters = [
      [a, ab, ca],
      [b, bc, ab],
      [c, ca, bc],
      [ab, bc, ca],
    ];
    return quarters.map((quarter) => facets(quarter, paints, quarterings - 1)).join('');
  }
  const fill = paints.fillOf(lit);
  return element('path', {
    d: `M${corners.map(({ x, y }) => `${round(x)} ${round(y)}`).join(' ')}z`,
    fill,
    stroke: fill,
  });
}

export function triangleDepth({ meshRuns }: Drawing, number: number): number {
  const { batch, start, vertices } = meshRunOf(meshRuns, number);
  const at = 3 * (start + (number & (RUN_LENGTH - 1)));
  return batch.triangles.subarray(at, at + 3).reduce((sum, vertex) => sum + vertices[3 * vertex + 2] / 3, 0);
}

/** `seen` is a point of the picture at which it shows. */
export function triangleShape(
  drawing: Drawing,
  number: number,
  seen: Point,
  paints: TrianglePaints,
): SvgShape {
  const { view } = drawing;
  const run = meshRunOf(drawing.meshRuns, number);
  const index = run.start + (number & (RUN_LENGTH - 1));
  triangle.cover(run, index, drawing);
  triangle.trace(run, index, view);
  const corners = Array.from(triangle.corners, (vertex) => run.vertices.subarray(3 * vertex, 3 * vertex + 3));
  if (corners.some(([, , z]) => z <= view.nearest)) {
    const markup = element('rect', {
      width: view.width,
      height: view.height,
      fill: paints.fillOf(paints.litAt(seen)),
    });
    return { surface: triangle, markup, overshoots: true };
  }
  const points = corners.map(([x, y]) => ({ x: view.centreX + x, y: view.centreY + y }));
  return { surface: triangle, markup: facets(points, paints, MOST_QUARTERINGS) };
}
