import { inTurn } from '../async/time-slices.ts';
import { listFields } from '../data/fields.ts';
import type { FramePlan } from '../loading/plan.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import { loadField } from '../query/data-source.ts';
import { markMatches, mayMatch, parseQuery, type Strictness } from './query.ts';

/** Searches every ball of the frame, shown or not. A null `column` is any. */
export async function searchBalls(
  plan: FramePlan,
  column: string | null,
  typed: string,
): Promise<FoundBalls> {
  const { frame, recipe } = plan;
  const query = parseQuery(typed);
  const fields = listFields(frame, recipe.source.dataset.description).filter(
    ({ name }) => column === null || name === column,
  );
  if (fields.length === 0) throw new RangeError(`This frame has no column "${column}".`);

  function search(strictness: Strictness): Promise<FoundBalls> {
    const candidates = fields.filter((field) => mayMatch(query, strictness, field));
    return findMarked(recipe.source, frame, async (chunk) => {
      const marks = new Uint8Array(candidates.length > 0 ? frame.chunks[chunk].count : 0);
      const columns = await Promise.all(
        candidates.map(({ name }) => loadField(recipe.source, frame, name, chunk)),
      );
      for (const values of columns) await inTurn(() => markMatches(query, strictness, values, marks));
      return marks;
    });
  }

  const found = await search('whole');
  return found.count > 0 ? found : search('part');
}
