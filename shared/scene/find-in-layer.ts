import { inTurn } from '../async/time-slices.ts';
import type { Column } from '../data/frame.ts';
import { highlighted, markMatches, withSelected } from '../loading/match-membership.ts';
import { drawsInPlace, type FramePlan } from '../loading/plan.ts';
import type { Box } from '../projection/camera.ts';
import type { View } from '../projection/view.ts';
import { type FoundBalls, findMarked } from '../query/ball-set.ts';
import { findMatches, matchPredicate, type QueryScope } from '../query/evaluate.ts';
import { createMask, intersect } from '../query/masks.ts';
import { parseQuery } from '../query/parse.ts';
import { EVERYTHING, NOTHING } from '../query/predicate.ts';
import { vocabularyOf } from '../query/vocabulary.ts';
import { isWithin } from '../raster/runs.ts';
import { inAll, inAny, type Marks, maskOf } from '../style/ball-marks.ts';
import { withinCut } from '../style/filters.ts';
import type { ComposedLayer } from './compose-layer.ts';
import { cutOfCopy, cutOffsets } from './compose-parts.ts';
import { lassoDrawn } from './lasso.ts';
import { lassoQuery } from './lasso-query.ts';

export { describeBall } from '../query/describe.ts';
export { exportBalls } from '../query/export-csv.ts';
export { describeInFrame } from '../query/find-balls.ts';

/** Unless the options say which balls are `selected`, those are the layer's highlighted ones. */
export function searchLayer(
  plan: FramePlan,
  column: string | null,
  query: string,
  options: Pick<QueryScope, 'selected' | 'signal'> = {},
): Promise<FoundBalls> {
  const parsed = parseQuery(query, vocabularyOf(plan.frame, plan.recipe.source.dataset.description), column);
  const predicate = options.selected ? parsed : withSelected(parsed, highlighted(plan.membership.selections));
  return findMatches(predicate, { ...plan.scope, ...options });
}

/** The balls that are drawn within a cut, in any of their copies. */
function markDrawnWithin({ frame, arranged, copies, recipe, origin }: FramePlan, box: Box): Marks {
  const cut = cutOffsets(box, origin);
  const groups = copies?.groups ?? [{ has: () => true, copies: [{ operator: undefined }] }];
  async function load(chunk: number): Promise<Column> {
    const { x, y, z } = await recipe.source.load(arranged.positions(chunk));
    const [values, offsets] = [createMask(x.length), new Float32Array(3 * x.length)];
    for (let ball = 0; ball < values.length; ball++) {
      offsets[3 * ball] = x[ball] - origin[0];
      offsets[3 * ball + 1] = y[ball] - origin[1];
      offsets[3 * ball + 2] = z[ball] - origin[2];
    }
    for (const group of groups)
      for (const own of group.copies.map(({ operator }) => cutOfCopy(cut, operator, origin)))
        await inTurn(() => {
          for (let ball = 0; ball < values.length; ball++)
            if (isWithin(own, offsets, 3 * ball) && group.has(frame.chunks[chunk].first + ball))
              values[ball] = 1;
        });
    return { kind: 'number', values };
  }
  return (chunk) => ({
    key: `cut:${JSON.stringify([cut, origin])}:${arranged.positions(chunk).key}`,
    load: () => load(chunk),
  });
}

export function findDrawnWithin(plan: FramePlan, box: Box): Promise<FoundBalls> {
  const marks = markDrawnWithin(plan, box);
  return findMarked(plan.scope.source, plan.frame, async (chunk) => maskOf(await marks(chunk).load()));
}

/** The balls that are in a part on show, and that no filter, cut or selection hides, loaded or not. */
export function findShown(
  { view: { plan }, about: { style, dataset } }: ComposedLayer,
  among = EVERYTHING,
): Promise<FoundBalls> {
  const { scope } = plan;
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
