import type { Column } from '../balls/frame.ts';
import { listFields } from '../style/fields.ts';
import { gatherIds } from './gather-ids.ts';
import type { Plan } from './plan.ts';
import { markMatches, mayMatch, parseQuery, type Strictness } from './query.ts';
import { loadField } from './source.ts';
import { inTurn } from './turns.ts';

/** Searches every ball of the frame, shown or not. A null `column` is any. */
export async function searchBalls(plan: Plan, column: string | null, typed: string): Promise<Column> {
  const { frame, recipe } = plan;
  const query = parseQuery(typed);
  const fields = listFields(frame, recipe.source.dataset.description).filter(
    ({ name }) => column === null || name === column,
  );
  if (fields.length === 0) throw new RangeError(`This frame has no column "${column}".`);

  function search(strictness: Strictness): Promise<Column> {
    const candidates = fields.filter((field) => mayMatch(query, strictness, field));
    return gatherIds(plan, async (chunk) => {
      const marks = new Uint8Array(candidates.length > 0 ? frame.chunks[chunk].count : 0);
      for (const { name } of candidates) {
        const values = await loadField(recipe.source, frame, name, chunk);
        await inTurn(() => markMatches(query, strictness, values, marks));
      }
      return marks;
    });
  }

  const found = await search('whole');
  return found.values.length > 0 ? found : search('part');
}
