import { inTurn } from '../async/time-slices.ts';
import type { Column } from '../data/frame.ts';
import { highlighted, markMatches, withSelected } from '../loading/match-membership.ts';
import { drawsInPlace, type FramePlan } from '../loading/plan.ts';
import { boxAround } from '../projection/box.ts';
import type { Box } from '../projection/camera.ts';
import type { View } from '../projection/view.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import { findMatches, matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { createMask, intersect } from '../query/masks.ts';
import { parseQuery } from '../query/parse.ts';
import { EVERYTHING, NOTHING } from '../query/predicate.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { inAll, inAny, type Marks, maskOf } from '../style/ball-marks.ts';
import { withinCut } from '../style/filters.ts';
import { cutOfCopy } from './compose-copies.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { lassoDrawn } from './lasso.ts';
import { lassoQuery } from './lasso-query.ts';

export { describeBall } from '../query/describe.ts';
export { exportBalls } from '../query/export-csv.ts';
export { describeInFrame } from '../query/find-balls.ts';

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

/** The balls that are drawn within a cut, in any of their copies. */
function markDrawnWithin({ frame, arranged, copies, recipe }: FramePlan, cut: Box): Marks {
  const box = boxAround([cut.min, cut.max]);
  const groups = copies?.groups ?? [{ has: () => true, copies: [{ operator: undefined }] }];
  async function load(chunk: number): Promise<Column> {
    const { x, y, z } = await recipe.source.load(arranged.positions(chunk));
    const values = createMask(x.length);
    for (const group of groups)
      for (const { min, max } of group.copies.map(({ operator }) => cutOfCopy(box, operator)))
        await inTurn(() => {
          for (let ball = 0; ball < values.length; ball++) {
            if (x[ball] < min[0] || x[ball] > max[0] || y[ball] < min[1] || y[ball] > max[1]) continue;
            if (z[ball] >= min[2] && z[ball] <= max[2] && group.has(frame.chunks[chunk].first + ball))
              values[ball] = 1;
          }
        });
    return { kind: 'number', values };
  }
  return (chunk) => ({
    key: `cut:${JSON.stringify(box)}:${arranged.positions(chunk).key}`,
    load: () => load(chunk),
  });
}

/** The balls that are in a part on show, and that no filter, cut or selection hides, loaded or not. */
export function findShown(
  { view: { plan }, about: { style, dataset } }: ComposedLayer,
  among = EVERYTHING,
): Promise<FoundBalls> {
  const scope = scopeOf(plan);
  const { cut, hidden } = style;
  const drawn =
    hidden || plan.listed.length === 0
      ? [markMatches(NOTHING, scope)]
      : plan.listed.map(({ marks }) => marks);
  const inCut =
    cut && !drawsInPlace(plan)
      ? markDrawnWithin(plan, cut)
      : markMatches(withinCut(cut, dataset.description), scope);
  const marks = inAll(inAny(...drawn), plan.membership.passing(), inCut) ?? inCut;
  const { mask } = matchPredicate(among, scope);
  return findMarked(scope.source, plan.frame, async (chunk) => {
    const candidates = await mask(chunk).load();
    return candidates.includes(1) ? intersect(candidates, maskOf(await marks(chunk).load())) : candidates;
  });
}

export function lassoBalls(
  layer: ComposedLayer,
  outline: readonly number[],
  view: View,
): Promise<FoundBalls> {
  const { followsCamera, frame, dataset, transform } = layer.about;
  if (!followsCamera) return lassoDrawn(layer, outline, view);
  const query = lassoQuery(outline, view, transform);
  return findShown(layer, parseQuery(query, vocabularyOf(frame, dataset.description)));
}
