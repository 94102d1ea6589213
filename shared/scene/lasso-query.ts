import type { ObjectTransform } from '../projection/camera.ts';
import { ZERO } from '../projection/vector.ts';
import { layerMatrix, type View } from '../projection/view.ts';

/** Several lassos must fit in one query. */
const MOST_CORNERS = 64;

/** Drops the corners whose triangles with their neighbours are smallest, as Visvalingam and Whyatt do. */
function simplify(outline: readonly number[]): number[][] {
  const corners = Array.from({ length: outline.length >> 1 }, (_, at) => outline.slice(2 * at, 2 * at + 2));
  while (corners.length > MOST_CORNERS) {
    const areas = corners.map(([x, y], at) => {
      const [before, after] = [corners[(at || corners.length) - 1], corners[(at + 1) % corners.length]];
      return Math.abs((before[0] - x) * (after[1] - y) - (after[0] - x) * (before[1] - y));
    });
    corners.splice(areas.indexOf(Math.min(...areas)), 1);
  }
  return corners;
}

/** The query for the balls whose own coordinates show within an outline of x, y pixel pairs. */
export function lassoQuery(outline: readonly number[], view: View, transform: ObjectTransform): string {
  const matrix = layerMatrix(view, transform, ZERO);
  const [across, down, depth] = [0, 1, 2].map((row) => [0, 4, 8, 12].map((column) => matrix[column + row]));
  const divisor = view.orthographic ? [0, 0, 0, 1] : depth.map((weight) => weight / view.focalLength);
  const weights = [
    ...across.map((weight, at) => weight * view.zoom + view.centreX * divisor[at]),
    ...down.map((weight, at) => weight * view.zoom + view.centreY * divisor[at]),
    ...divisor,
    ...depth.with(3, depth[3] - view.nearest),
  ];
  const corners = simplify(outline).map((corner) => corner.map((pixel) => +pixel.toFixed(1)).join(' '));
  return `polygon ((${corners})) through (${weights.join(' ')})`;
}

/** Whether a query holds a lasso, and so tells a reader nothing. */
export function hasLasso(query: string): boolean {
  return query.includes(')) through (');
}
