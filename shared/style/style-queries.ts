import { dequal } from 'dequal/lite';
import type { Chart } from './charts.ts';
import type { Style } from './style.ts';

function queriesOfChart(chart: Chart): unknown[] {
  if (chart.kind !== 'series') return [];
  const { quantity } = chart;
  return 'at' in quantity ? quantity.at : 'where' in quantity ? [quantity.where] : [];
}

export function queriesOf({ parts, filters, centre, align, charts }: Style): string[] {
  return [
    ...(parts ?? []).map(({ query }) => query),
    ...(filters ?? []).map((filter) => filter.by === 'query' && filter.query),
    centre,
    align?.query,
    ...(charts ?? []).flatMap(queriesOfChart),
  ].filter((query) => typeof query === 'string');
}

/** The queries that a change brings to a style. One that is there already is not its sender's to mend. */
export function newQueries(fields: Style, before: Style = {}): string[] {
  // They may use the elements that come with them, which the layer lacks until the change is made.
  if (fields.elements && !dequal(fields.elements, before.elements)) return [];
  const known = new Set(queriesOf(before));
  return [...new Set(queriesOf(fields))].filter((query) => !known.has(query));
}
