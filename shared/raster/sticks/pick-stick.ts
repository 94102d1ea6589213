import type { Vector } from '../../projection/camera.ts';
import { mapAxes } from '../../projection/vector.ts';
import { pixelsPerUnit, type View } from '../../projection/view.ts';
import type { StickBatch } from '../drawable.ts';
import { isShown, isWithin, type Run } from '../runs.ts';

/** Among more sticks than this a pick would hold up the pointer, and they are too thin to aim at. */
const MOST_STICKS = 200_000;

interface StickHit {
  /** Of the stick's axis, in eye space. */
  depth: number;
  /** As offsets, like its ends. */
  point: Vector;
}

/** The nearest stick of a batch that passes within `reach` pixels of a point of the view. */
function hitStick(
  { ends, colours, radius }: StickBatch,
  { matrix, layer: { cut } }: Run,
  view: View,
  [x, y, reach]: Vector,
): StickHit | undefined {
  const screen = new Float64Array(6);
  let nearest: StickHit | undefined;
  for (let stick = 0; stick < colours.length / 2; stick++) {
    if ((colours[2 * stick] & colours[2 * stick + 1]) >>> 24 === 0) continue;
    for (let end = 0; end < 6; end += 3) {
      const at = 6 * stick + end;
      for (let axis = 0; axis < 3; axis++)
        screen[end + axis] =
          matrix[axis] * ends[at] +
          matrix[4 + axis] * ends[at + 1] +
          matrix[8 + axis] * ends[at + 2] +
          matrix[12 + axis];
      const scale = pixelsPerUnit(view, screen[end + 2]);
      screen[end] = view.centreX + screen[end] * scale - x;
      screen[end + 1] = view.centreY + screen[end + 1] * scale - y;
    }
    if (Math.min(screen[2], screen[5]) <= view.nearest) continue;
    const across = screen[3] - screen[0];
    const down = screen[4] - screen[1];
    const along = -(screen[0] * across + screen[1] * down) / (across * across + down * down) || 0;
    const share = Math.min(1, Math.max(0, along));
    const depth = screen[2] + share * (screen[5] - screen[2]);
    const squaredMiss = (screen[0] + share * across) ** 2 + (screen[1] + share * down) ** 2;
    if (squaredMiss > (radius * pixelsPerUnit(view, depth) + reach) ** 2) continue;
    if (depth >= (nearest?.depth ?? Infinity)) continue;
    if (cut && !(isWithin(cut, ends, 6 * stick) && isWithin(cut, ends, 6 * stick + 3))) continue;
    nearest = {
      depth,
      point: mapAxes((axis) => (1 - share) * ends[6 * stick + axis] + share * ends[6 * stick + 3 + axis]),
    };
  }
  return nearest;
}

function nearestBall(runs: readonly Run[], [x, y, z]: Vector): { run: Run; index: number } | undefined {
  let nearest: { run: Run; index: number } | undefined;
  let least = Infinity;
  for (const run of runs) {
    const { positions } = run.batch;
    for (let index = run.start; index < run.start + run.count; index++) {
      const squared =
        (positions[3 * index] - x) ** 2 +
        (positions[3 * index + 1] - y) ** 2 +
        (positions[3 * index + 2] - z) ** 2;
      if (squared >= least || !isShown(run, index)) continue;
      least = squared;
      nearest = { run, index };
    }
  }
  return nearest;
}

/** A stick stands for the nearest ball of its own drawing, since a trace or a bond hides most of its balls. */
export function pickByStick(
  runs: readonly Run[],
  view: View,
  x: number,
  y: number,
  reach: number,
): { run: Run; index: number } | undefined {
  const [front] = [...new Map(runs.map((run) => [run.layer, run]))]
    .filter(([{ sticks }]) => sticks.reduce((sum, { colours }) => sum + colours.length / 2, 0) <= MOST_STICKS)
    .flatMap(([layer, run]) =>
      layer.sticks.flatMap((batch) => {
        const hit = hitStick(batch, run, view, [x, y, reach]);
        return hit ? { ...hit, layer } : [];
      }),
    )
    .sort((a, b) => a.depth - b.depth);
  return (
    front &&
    nearestBall(
      runs.filter(({ layer }) => layer === front.layer),
      front.point,
    )
  );
}
