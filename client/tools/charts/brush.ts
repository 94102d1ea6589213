import { sum } from 'd3-array';
import type { Distribution } from '#shared/charts/distribution';
import { parseQuery } from '#shared/query/parse';
import type { Predicate } from '#shared/query/predicate';
import { labelsQuery, quoteName } from '#shared/query/quote';
import type { Change } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import type { SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { newestOnly, reporting } from '../common/tasks.ts';
import { wordsOf } from '../select/query-answer.ts';
import { selectingOf } from '../select/selecting.ts';
import { ask } from './answers.ts';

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

/** The selection's query is all that is kept of the brushes, so undo restores them. Any other selection has none. */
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

export const brushingOf = perWorkspace((workspace: Workspace) => {
  const own = (layer: SceneLayer) =>
    selectingOf(workspace).current.value.find((entry) => entry.layer === layer.id);

  /** A preview with no matches hides the selection whose place it takes. */
  let previewedId: string | undefined;

  async function select({ layer, query, column, isDone }: Stroke): Promise<void> {
    const id = previewedId ?? own(layer)?.id ?? randomId();
    previewedId = isDone ? undefined : id;
    const counted =
      query &&
      (await ask(workspace, layer, 'distribution', {
        column,
        frame: layer.frameIndex,
        selections: [{ query, effect: 'highlight' }],
      }));
    const count = counted ? sum(counted.selected) : 0;
    const value = {
      author: workspace.author.value,
      layer: layer.id,
      query,
      count,
      effect: 'highlight',
    } as const;
    const change: Change =
      count > 0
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
    conditions: (layer: SceneLayer): Condition[] => conditionsIn(own(layer)?.query, layer),
    /** Sets one column's brush, and keeps those of the others. `queryFor` is given the column's earlier classes. */
    brush(
      layer: SceneLayer,
      column: string,
      queryFor: (earlier?: readonly string[]) => string,
      isDone: boolean,
    ): void {
      const conditions = before ?? conditionsIn(own(layer)?.query, layer);
      before = isDone ? undefined : conditions;
      const kept = conditions.filter((condition) => condition.column !== column);
      const added = queryFor(conditions.find((condition) => condition.column === column)?.labels);
      const query = [...kept.map(({ text }) => text), added].filter(Boolean).join(' and ');
      stroke({ layer, column: kept[0]?.column ?? column, isDone, query });
    },
  };
});
