import { highlighted, markMatches, withSelected } from '../loading/match-membership.ts';
import type { FramePlan } from '../loading/plan.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import { findMatches, type QueryScope } from '../query/evaluate.ts';
import { parseQuery } from '../query/parse.ts';
import { NOTHING } from '../query/predicate.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { inAll, inAny, maskOf } from '../style/ball-marks.ts';
import { withinCut } from '../style/filters.ts';
import type { ComposedLayer } from './compose-layer.ts';

export { exportBalls } from '../query/export-csv.ts';

function scopeOf({ recipe, frame }: FramePlan): QueryScope {
  return { source: recipe.source, frame };
}

/** Unless the options say which balls are `selected`, those are the layer's highlighted ones. */
export function searchLayer(
  plan: FramePlan,
  column: string | null,
  query: string,
  options: Pick<QueryScope, 'selected' | 'signal'> = {},
): Promise<FoundBalls> {
  const parsed = parseQuery(query, vocabularyOf(plan.frame, plan.recipe.source.dataset.description), column);
  const predicate = options.selected ? parsed : withSelected(parsed, highlighted(plan.membership.selections));
  return findMatches(predicate, { ...scopeOf(plan), ...options });
}

/** The balls that are in a part on show, and that no filter, cut or selection hides, loaded or not. */
export function findShown({ view: { plan }, about: { style, dataset } }: ComposedLayer): Promise<FoundBalls> {
  const scope = scopeOf(plan);
  const { cut, hidden } = style;
  const drawn =
    hidden || plan.listed.length === 0
      ? [markMatches(NOTHING, scope)]
      : plan.listed.map(({ marks }) => marks);
  const inCut = markMatches(withinCut(cut, dataset.description), scope);
  const marks = inAll(inAny(...drawn), plan.membership.passing(), inCut) ?? inCut;
  return findMarked(scope.source, plan.frame, async (chunk) => maskOf(await marks(chunk).load()));
}
