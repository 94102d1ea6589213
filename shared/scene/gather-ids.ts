import { joinColumns, pickRows } from '../balls/columns.ts';
import type { Column } from '../balls/frame.ts';
import { IDS } from '../style/fields.ts';
import type { Plan } from './plan.ts';
import { loadField } from './source.ts';
import { allInOrder, inTurn } from './turns.ts';

/** The places of the marks that are set. */
export function markedBalls(marks: Uint8Array): Uint32Array {
  const balls = new Uint32Array(marks.length);
  let filled = 0;
  for (let ball = 0; ball < marks.length; ball++) {
    balls[filled] = ball;
    filled += marks[ball];
  }
  return balls.subarray(0, filled);
}

/** The ids of the balls that `mark` gives a 1, over every chunk. Ids load only for chunks that have any. */
export async function gatherIds(
  { frame, recipe }: Plan,
  mark: (chunk: number) => Promise<Uint8Array>,
): Promise<Column> {
  const parts = await allInOrder(frame.chunks.length, async (chunk) => {
    const balls = markedBalls(await mark(chunk));
    if (balls.length === 0) return [];
    const ids = await loadField(recipe.source, frame, IDS, chunk);
    return [await inTurn(() => pickRows(ids, balls))];
  });
  return inTurn(() => joinColumns(parts.flat()));
}
