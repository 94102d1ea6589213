import type { TrackedBall } from '../loading/motion/tracker.ts';
import { applyOperator, transformPoint } from '../projection/transform.ts';
import { mapAxes } from '../projection/vector.ts';
import type { ComposedLayer } from './compose-layer.ts';
import type { BallPlace } from './scene.ts';

/** Where a ball is drawn, which between two frames is where no file has it. Undefined if it has no such copy. */
export function placeBall(
  { view, drawn: [{ balls, transform }] }: ComposedLayer,
  { index, position, whole }: TrackedBall,
  copy: string | undefined,
): BallPlace | undefined {
  const { arranged, copies } = view.plan;
  const { operator } =
    copies?.groups
      .flatMap((group) => (copy && group.has(index) ? group.copies : []))
      .find(({ name }) => name === copy) ?? {};
  if (copy && !operator) return undefined;
  const rest = arranged.placeOf?.(index) ?? position;
  const chunk = balls.findIndex(({ first, colours }) => index >= first && index < first + colours.length);
  const at = 3 * (index - balls[chunk]?.first);
  const now = mapAxes((axis) =>
    chunk < 0
      ? rest[axis]
      : rest[axis] + (balls[chunk].positions[at + axis] - view.chunks[chunk].positions.values[at + axis]),
  );
  return {
    index,
    position,
    world: transformPoint({ ...transform, operator }, now),
    ...((operator || arranged.placeOf) && { moved: applyOperator(operator, rest) }),
    ...(whole && { whole: { ...whole, position: applyOperator(arranged.turn, whole.position) } }),
  };
}
