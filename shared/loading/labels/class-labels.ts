import { inTurn } from '../../async/time-slices.ts';
import { className } from '../../data/class-names.ts';
import { findColumn } from '../../data/fields.ts';
import type { Positions } from '../../data/frame.ts';
import { mapClasses } from '../../data/map-classes.ts';
import type { Vector } from '../../projection/camera.ts';
import { loadField } from '../../query/data-source.ts';
import { inAll, type Marks, maskOf } from '../../style/ball-marks.ts';
import type { FramePlan } from '../plan.ts';

/** More names than this cannot be read together. */
const MOST_CLASSES = 100;
/** Of each class, so many balls stand for it, and so many of those are tried as its middle. */
const [SAMPLE, CANDIDATES] = [128, 32];

function evenSample(balls: readonly number[], size: number): number[] {
  const length = Math.min(size, balls.length);
  return Array.from({ length }, (_, at) => balls[Math.floor((at * balls.length) / length)]);
}

/** Roots of distances favour the thick of a cluster, so a class in two clusters is not named in the gap between them. */
function middleOf(balls: readonly number[], { x, y, z }: Positions, [perX, perY, perZ]: Vector): number {
  const sample = evenSample(balls, SAMPLE);
  const candidates = evenSample(sample, CANDIDATES);
  const costs = candidates.map((ball) =>
    sample.reduce((cost, other) => {
      const square =
        ((x[ball] - x[other]) * perX) ** 2 +
        ((y[ball] - y[other]) * perY) ** 2 +
        ((z[ball] - z[other]) * perZ) ** 2;
      return cost + Math.sqrt(Math.sqrt(square));
    }, 0),
  );
  return candidates[costs.indexOf(Math.min(...costs))];
}

/** Each class's name, on a ball in the middle of those that show. The first chunk is an even sample of the frame. */
export async function labelClasses(
  { frame, recipe: { source }, membership }: FramePlan,
  column: string,
  part?: Marks,
): Promise<{ text: string; chunk: number; ball: number }[]> {
  const labels =
    findColumn(frame, column)
      ?.classes?.map(({ label }) => label)
      .filter(Boolean) ?? [];
  if (labels.length === 0 || labels.length > MOST_CLASSES || frame.count === 0) return [];
  const [values, positions, marked] = await Promise.all([
    loadField(source, frame, column, 0),
    source.load(frame.positions(0)),
    inAll(part, membership.passing())?.(0).load(),
  ]);
  return inTurn(() => {
    const [codes, shown] = [new Uint32Array(values.values.length), marked && maskOf(marked)];
    mapClasses(values, codes, (label) => labels.indexOf(label) + 1);
    const members = labels.map((): number[] => []);
    for (let ball = 0; ball < codes.length; ball++)
      if (codes[ball] > 0 && shown?.[ball] !== 0) members[codes[ball] - 1].push(ball);
    return members.flatMap((balls, code) =>
      balls.length > 0
        ? {
            text: className(source.dataset.description, column, labels[code]),
            chunk: 0,
            ball: middleOf(balls, positions, source.calibration.stretch),
          }
        : [],
    );
  });
}
