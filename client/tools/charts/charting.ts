import { computed, signal } from '@preact/signals';
import { dequal } from 'dequal/lite';
import type { Range } from '#shared/data/fields';
import type { Measurement } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import { type Chart, MOST_CHARTS, type Quantity } from '#shared/style/charts';
import { restyle } from '../../state/restyle.ts';
import type { Workspace } from '../../state/workspace.ts';
import { hasFrames } from '../common/balls.ts';
import { perWorkspace } from '../common/per-workspace.ts';

/** One of the charts in a layer's style. */
export interface OpenChart<Kind extends Chart = Chart> {
  layer: SceneLayer;
  /** In the style's list. */
  place: number;
  chart: Kind;
}

/** What to plot for a measurement, and the layer with most frames, which holds its chart. Undefined if it cannot change. */
export function seriesOf(
  workspace: Workspace,
  { balls, kind }: Pick<Measurement, 'balls' | 'kind'>,
): { layer: SceneLayer; quantity: Quantity } | undefined {
  const layers = workspace.scene.layers.filter(({ id }) => balls.some((ball) => ball.layer === id));
  const [layer] = layers.toSorted((a, b) => b.dataset.frameCount - a.dataset.frameCount);
  if (!layer || !hasFrames(workspace, layer) || balls.some(({ position }) => position)) return undefined;
  if (balls.every((ball) => ball.layer === layer.id && ball.copy === balls[0].copy))
    return { layer, quantity: { of: kind ?? 'measurement', at: balls.map(({ id }) => ({ id })) } };
  if (layers.some(({ id }) => workspace.feed.datasets.has(id))) return undefined;
  const drawn = balls.map(({ layer, id, copy }) => ({ layer, id, ...(copy && { copy }) }));
  return { layer, quantity: { of: 'drawn', ...(kind && { kind }), balls: drawn } };
}

export const chartingOf = perWorkspace((workspace) => {
  const styles = computed(() => workspace.document.value.styles);
  const chartsOf = (layer: string): Chart[] => styles.value[layer]?.charts ?? [];

  const set = (layer: string, charts: Chart[]): void => restyle(workspace, layer, { charts });

  const open = computed((): OpenChart[] => {
    void workspace.sceneVersion.value;
    return workspace.scene.layers
      .filter(({ id }) => !styles.value[id]?.hidden)
      .flatMap((layer) => chartsOf(layer.id).map((chart, place) => ({ layer, place, chart })));
  });

  return {
    /** Those of the layers on show. */
    open,
    hasAny: computed(() => open.value.length > 0),
    /** Whether the list of charts to add is on show. */
    choosing: signal(false),
    /** The lowest and highest point of each section, by its line, once they are known. */
    heights: signal<Readonly<Record<string, Range>>>({}),
    add(layer: string, chart: Chart): void {
      const charts = chartsOf(layer);
      if (charts.some((other) => dequal(other, chart))) workspace.say('That chart is open already.');
      else if (charts.length < MOST_CHARTS) set(layer, [...charts, chart]);
      else workspace.say(`A layer can have ${MOST_CHARTS} charts. Close one first.`);
    },
    replace: ({ layer, place }: OpenChart, chart: Chart): void =>
      set(layer.id, chartsOf(layer.id).with(place, chart)),
    close: ({ layer, place }: OpenChart): void => set(layer.id, chartsOf(layer.id).toSpliced(place, 1)),
  };
});
