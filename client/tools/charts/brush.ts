import { sum } from 'd3-array';
import { countedBy } from '#shared/charts/counted';
import type { Distribution } from '#shared/charts/distribution';
import { findMatches } from '#shared/query/evaluate';
import { parseQuery } from '#shared/query/parse';
import type { Predicate } from '#shared/query/predicate';
import { labelsQuery, quoteName } from '#shared/query/quote';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { Selection } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import { shownQuery } from '#shared/scene/shown-query';
import type { Workspace } from '../../state/workspace.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { newestOnly, reporting } from '../common/tasks.ts';
import { searchOnServer } from '../select/large-layers.ts';
import { wordsOf } from '../select/query-answer.ts';
import { selectingOf, storeSelection } from '../select/selecting.ts';
import { ask, askedInPage, cutsMovedBalls, populationOn } from './answers.ts';

/** One condition of a brush's query. */
interface Condition {
  column: string;
  text: string;
  labels?: readonly string[];
}

function conditionOf(predicate: Predicate): Condition | undefined {
  if (predicate.kind !== 'values' || typeof predicate.field !== 'string') return undefined;
  const { field: column, test } = predicate;
  const { labels = [], patterns = [], intervals = [] } = test;
  if (patterns.length + intervals.length === 0) return { column, labels, text: labelsQuery(column, labels) };
  const [{ low, high, strict, alphabetical } = {}] = intervals;
  if (labels.length + patterns.length + intervals.length > 1 || alphabetical || !low === !high)
    return undefined;
  return { column, text: `${quoteName(column)} ${low ? '>' : '<'}${strict ? '' : '='} ${low ?? high}` };
}

/** The brushes are kept in the selection alone, so undo restores them. */
function conditionsIn(query: string | undefined, layer: SceneLayer): Condition[] {
  try {
    const predicate = parseQuery(query ?? 'all', wordsOf(layer));
    const conditions = (predicate.kind === 'and' ? predicate.of : [predicate]).map(conditionOf);
    return conditions.every((condition) => condition !== undefined) ? conditions : [];
  } catch {
    return [];
  }
}

/** The query for the bars from one to another. With `earlier` classes, it adds these or takes them away. */
export function barsQuery(
  { column, edges, labels = [] }: Distribution,
  from: number,
  to: number,
  earlier: readonly string[] = [],
): string {
  const name = quoteName(column);
  if (edges)
    return `${name} >= ${edges[from]} and ${name} ${to + 2 === edges.length ? '<=' : '<'} ${edges[to + 1]}`;
  const swept = labels.slice(from, to + 1);
  const chosen = labels.filter((label) => swept.includes(label) !== earlier.includes(label));
  return chosen.length > 0 ? labelsQuery(column, chosen) : '';
}

interface Stroke {
  layer: SceneLayer;
  /** Empty clears the selection. */
  query: string;
  /** A column in whose bars all the matches lie, by which they are counted. */
  column: string;
  /** Until then it is a preview. */
  isDone: boolean;
}

/** The matches of a brush that the charts count, which leaves out what filters, the cut, Isolate and Hide do. */
async function findBrushed(
  workspace: Workspace,
  { layer, query: brush, column, isDone }: Stroke,
): Promise<Selection | undefined> {
  const { selections = [], ...population } = populationOn(workspace, layer);
  const cutting = selections.filter(({ effect }) => effect !== 'highlight');
  const counted = { where: brush, filters: population.filters, cut: population.cut, selections: cutting };
  const goesByPicture = cutsMovedBalls(workspace, layer, counted);
  const joined = goesByPicture ? undefined : shownQuery(counted, wordsOf(layer));
  if (!joined && isDone) {
    const asked = askedInPage(workspace, layer);
    const balls =
      (goesByPicture ? undefined : await searchOnServer(workspace, layer.id, counted)) ??
      (await findMatches(await countedBy(counted, asked), asked));
    const [stored] = await storeSelection(workspace, layer.id, balls, 'highlight');
    return stored && { ...stored, brush };
  }
  const { selected } = await ask(workspace, layer, 'distribution', {
    ...population,
    column,
    selections: [...cutting, { query: brush, effect: 'highlight' }],
  });
  // A preview can go by the brush alone, since the picture leaves out its other matches.
  const query = !joined || joined === `(${brush})` ? brush : joined;
  const count = sum(selected);
  return count > 0
    ? { author: workspace.author.value, layer: layer.id, query, brush, count, effect: 'highlight' }
    : undefined;
}

export const brushingOf = perWorkspace((workspace: Workspace) => {
  const own = (layer: SceneLayer) =>
    selectingOf(workspace).current.value.find((entry) => entry.layer === layer.id);

  /** A preview with no matches hides the selection whose place it takes. */
  let previewedId: string | undefined;

  async function select(stroke: Stroke): Promise<void> {
    const { layer, query, isDone } = stroke;
    const id = previewedId ?? own(layer)?.id ?? randomId();
    previewedId = isDone ? undefined : id;
    const value = query && (await findBrushed(workspace, stroke));
    const change: Change = value
      ? { type: 'put', collection: 'selections', id, value }
      : { type: 'remove', collection: 'selections', id };
    if (isDone) workspace.change([change]);
    else workspace.preview([change]);
  }

  const stroke = newestOnly((next: Stroke) =>
    reporting(
      workspace,
      'The selection was not changed',
      select(next).catch((error) => {
        workspace.preview(null);
        throw error;
      }),
    ),
  );
  /** The brushes as they were when the drag began, since a preview with no matches has no query. */
  let before: Condition[] | undefined;

  return {
    stroke,
    /** This viewer's brushes on a layer. */
    conditions: (layer: SceneLayer): Condition[] => conditionsIn(own(layer)?.brush, layer),
    /** Sets one column's brush, and keeps those of the others. `queryFor` is given the column's earlier classes. */
    brush(
      layer: SceneLayer,
      column: string,
      queryFor: (earlier?: readonly string[]) => string,
      isDone: boolean,
    ): void {
      const conditions = before ?? conditionsIn(own(layer)?.brush, layer);
      before = isDone ? undefined : conditions;
      const kept = conditions.filter((condition) => condition.column !== column);
      const added = queryFor(conditions.find((condition) => condition.column === column)?.labels);
      const query = [...kept.map(({ text }) => text), added].filter(Boolean).join(' and ');
      stroke({ layer, column: kept[0]?.column ?? column, isDone, query });
    },
  };
});
