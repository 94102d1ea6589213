import { pixelsPerUnit, type View } from '#shared/projection/view';
import { GROUP_SIZE, prepareBatch } from '#shared/raster/depth/clusters';
import { EyeBox, placeBounds, projectBox, Rectangle } from '#shared/raster/depth/visibility';
import type { Run } from '#shared/raster/runs';
import type { Sizes } from '#shared/raster/sizing';

/** The cheapest way to draw all of some balls: flat, as ray-cast points, or as ray-cast quads. */
export type Primitive = 'discs' | 'points' | 'quads';

/** Neighbouring balls of a run that may be in view. */
export interface Span {
  runNumber: number;
  /** Of the first ball in the run. */
  place: number;
  count: number;
  primitive: Primitive;
  front: number;
  /** About how many pixels its ray-cast balls fill, counting those that are hidden. */
  area: number;
}

/** Some GPUs draw no point wider than 64 pixels. */
const WIDEST_POINT = 62;

/** Keeps the number of draw calls low in a large scene. */
const MOST_SPANS = 1500;

/** A wave is drawn for about this many layers of balls over the whole picture. */
const OVERDRAW_PER_WAVE = 4;
const MOST_WAVES = 10;

/** For balls up to `radius` that reach no nearer than `front`. */
export function choosePrimitive(radius: number, front: number, view: View, sizes: Sizes): Primitive {
  // Points are trimmed to the picture, so in one as small as a pick's they serve for every ball.
  if (Math.max(view.width, view.height) < WIDEST_POINT) return 'points';
  if (!(front > view.nearest))
    return radius * pixelsPerUnit(view, view.nearest) < sizes.flatRadius ? 'points' : 'quads';
  const pixels = radius * pixelsPerUnit(view, front);
  if (pixels < sizes.flatRadius) return 'discs';
  return 2 * pixels * stretchAtEdge(view) < WIDEST_POINT ? 'points' : 'quads';
}

/** Off the axis, perspective widens a ball. */
function stretchAtEdge(view: View): number {
  if (view.orthographic) return 1;
  const offAxis = Math.max(view.centreX, view.width - view.centreX, view.centreY, view.height - view.centreY);
  const slope = (offAxis + WIDEST_POINT) / pixelsPerUnit(view, 1);
  return Math.sqrt(1 + slope * slope);
}

const box = new EyeBox();
const edges = new Rectangle();

/** Leaves out the groups of balls that are off the picture or before the near cut. */
export function listSpans(runs: readonly Run[], view: View, sizes: Sizes): Span[] {
  const longest = runs.reduce((sum, run) => sum + run.count, 0) / MOST_SPANS;
  // Smoothing shifts the view by up to half a pixel.
  const margin = sizes.leastRadius + 0.5;
  const spans: Span[] = [];
  for (const [runNumber, run] of runs.entries()) {
    const bounds = prepareBatch(run.batch);
    for (let place = 0; place < run.count; place += GROUP_SIZE) {
      placeBounds(run, bounds.groups, place, view, sizes, box);
      const { radius } = box;
      if (!projectBox(box, view, edges) || edges.right < -margin || edges.bottom < -margin) continue;
      if (edges.left > view.width + margin || edges.top > view.height + margin) continue;
      const count = Math.min(GROUP_SIZE, run.count - place);
      const front = box.z - box.halfZ;
      const primitive = choosePrimitive(radius, front, view, sizes);
      const width = 2 * radius * pixelsPerUnit(view, Math.max(box.z, box.halfZ));
      const area = primitive === 'discs' ? 0 : count * width * width;
      append(spans, { runNumber, place, count, primitive, front, area }, longest);
    }
  }
  return spans;
}

/** Joins a span to the last one if one draw call can serve both. */
function append(spans: Span[], span: Span, longest: number): void {
  const last = spans.at(-1);
  const follows = last?.runNumber === span.runNumber && last.place + last.count === span.place;
  if (!follows || last.primitive !== span.primitive || last.count >= longest) {
    spans.push(span);
    return;
  }
  last.count += span.count;
  last.area += span.area;
  last.front = Math.min(last.front, span.front);
}

/** Puts spans in the order of their balls, in as few draw calls as may be. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  const inOrder = spans.toSorted((a, b) => a.runNumber - b.runNumber || a.place - b.place);
  for (const span of inOrder) append(joined, { ...span }, Infinity);
  return joined;
}

/**
 * Deals spans into waves from near to far. A ray-cast ball writes its own depth, so the GPU shades all its
 * pixels even when it is hidden. Each wave is therefore tested, ball by ball, against those before it.
 */
export function dealIntoWaves(spans: readonly Span[], view: View): Span[][] {
  const area = spans.reduce((sum, span) => sum + span.area, 0);
  const count = Math.min(MOST_WAVES, Math.ceil(area / (OVERDRAW_PER_WAVE * view.width * view.height)));
  if (!(count > 1)) return [joinSpans(spans)];
  const waves: Span[][] = [[]];
  let filled = 0;
  for (const span of spans.toSorted((a, b) => a.front - b.front)) {
    if (filled >= area / count && waves.length < count) {
      waves.push([]);
      filled = 0;
    }
    waves[waves.length - 1].push(span);
    filled += span.area;
  }
  return waves.map(joinSpans);
}
