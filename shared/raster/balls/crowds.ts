import type { Steps } from '../../async/steps.ts';
import { pixelsPerUnit, type View } from '../../projection/view.ts';
import { BOX_LENGTH, CLUSTER_SIZE, prepareBatch } from '../depth/clusters.ts';
import { EyeBox, placeBounds, projectBox, Rectangle } from '../depth/visibility.ts';
import type { Run } from '../runs.ts';
import type { Sizes } from '../sizing.ts';

/** A cluster is crowded when no side of the box around its centres is longer than this many radii. */
const CROWDED_SIDE = 2;
/** The most layers of crowded balls over the whole picture that are drawn in full. */
const MOST_OVERDRAW = 64;
/** So many pixels take little time, however small the picture. */
const AFFORDABLE_PIXELS = 2 ** 25;

/** A layer's clusters in view whose balls lie almost wholly within one another. */
export interface Crowd {
  /** By the number of the run, the place in it of each cluster's first ball. */
  clusters: Map<number, number[]>;
  /** The mean of the pixels that a ball of it covers. */
  ballArea: number;
}

const box = new EyeBox();
const edges = new Rectangle();

/** Adds the run's crowded clusters to `places`, and returns the sum over them of the pixels that one ball covers. */
function listCrowded(run: Run, view: View, sizes: Sizes, places: number[]): number {
  const { clusters } = prepareBatch(run.batch);
  const { boxes, radii } = clusters;
  const [stretchX, stretchY, stretchZ] = run.layer.transform.stretch.map(Math.abs);
  const sidePerRadius = CROWDED_SIDE * run.layer.radiusScale;
  let area = 0;
  for (let place = 0; place < run.count; place += CLUSTER_SIZE) {
    const cluster = (run.start + place) >> clusters.sizeBits;
    const at = cluster * BOX_LENGTH;
    const longest = sidePerRadius * (typeof radii === 'number' ? radii : radii[cluster]);
    if ((boxes[at + 3] - boxes[at]) * stretchX > longest) continue;
    if ((boxes[at + 4] - boxes[at + 1]) * stretchY > longest) continue;
    if ((boxes[at + 5] - boxes[at + 2]) * stretchZ > longest) continue;
    placeBounds(run, clusters, place, view, sizes, box);
    if (!projectBox(box, view, edges) || edges.right < 0 || edges.bottom < 0) continue;
    if (edges.left > view.width || edges.top > view.height) continue;
    const width = 2 * box.radius * pixelsPerUnit(view, Math.max(box.z, view.nearest));
    area += Math.min(width, view.width) * Math.min(width, view.height);
    places.push(place);
  }
  return area;
}

/**
 * Finds the crowds that would take long to draw. No ball of a crowd is far enough behind another for the depth
 * buffer to cull it, so each would cost its whole area, however little of it shows.
 */
export function* findCrowds(runs: readonly Run[], view: View, sizes: Sizes): Steps<Crowd[]> {
  const crowds: Crowd[] = [];
  for (const layer of new Set(runs.map((run) => run.layer))) {
    const clusters: Crowd['clusters'] = new Map();
    let [area, count] = [0, 0];
    for (const [runNumber, run] of runs.entries()) {
      if (run.layer !== layer) continue;
      const places: number[] = [];
      area += listCrowded(run, view, sizes, places);
      count += places.length;
      if (places.length > 0) clusters.set(runNumber, places);
      yield;
    }
    if (area * CLUSTER_SIZE > Math.max(AFFORDABLE_PIXELS, MOST_OVERDRAW * view.width * view.height)) {
      crowds.push({ clusters, ballArea: area / count });
    }
  }
  return crowds;
}
