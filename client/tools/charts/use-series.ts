import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { orNull } from '#shared/charts/makeup';
import { createSampler, type Sampler, type Series } from '#shared/charts/series';
import { seriesInSteps } from '#shared/charts/series-in-steps';
import { findDrawnSeries } from '#shared/picture/drawn-series';
import type { SceneLayer } from '#shared/scene/scene';
import type { Quantity } from '#shared/style/charts';
import { messageOf } from '../../state/messages.ts';
import type { Workspace } from '../../state/workspace.ts';
import { newestOnly } from '../common/tasks.ts';
import { ask, askedInPage } from './answers.ts';

export interface SeriesState {
  series?: Series;
  problem?: string;
  /** From 0 to 1, while frames are left. */
  progress?: number;
}

/** The frames that a live layer's chart holds. Older ones scroll out. */
const LIVE_FRAMES = 600;

/** All of the room that a measurement between layers or copies depends on. */
function placingOf({ document }: Workspace, quantity: Quantity): string {
  const { layers, styles } = document.value;
  const ids = quantity.of === 'drawn' ? new Set(quantity.balls.map(({ layer }) => layer)) : [];
  return JSON.stringify([...ids].map((id) => [layers[id], { ...styles[id], charts: undefined }]));
}

/** Over all of a stored layer's frames. It stops where it is while `paused`. */
export function useStoredSeries(
  workspace: Workspace,
  layer: SceneLayer,
  quantity: Quantity,
  paused: boolean,
): SeriesState {
  const [state, setState] = useState<SeriesState>({ progress: 0 });
  // A failure is tried again when the connection returns.
  const [returns, setReturns] = useState(0);
  const away = workspace.away.value;
  useEffect(() => void (!away && state.problem && setReturns(returns + 1)), [away]);
  // Before the card is painted, so that the server works meanwhile.
  useLayoutEffect(() => {
    if (paused) return;
    const halt = new AbortController();
    const show = (next: SeriesState): void => void (halt.signal.aborted || setState(next));
    const room = { document: workspace.document.peek(), readBlob: workspace.readBlob, signal: halt.signal };
    seriesInSteps(
      // The server does not know where this viewer alone has put the layers.
      (frames) =>
        quantity.of === 'drawn'
          ? findDrawnSeries(quantity, room, frames)
          : ask(workspace, layer, 'series', { quantity, frames }, halt.signal),
      undefined,
      (progress, series) => show({ series, progress }),
    ).then(
      (series) => show({ series }),
      (error) => show({ problem: messageOf(error) }),
    );
    return () => halt.abort();
  }, [layer.dataset, JSON.stringify(quantity), placingOf(workspace, quantity), paused, returns]);
  return state;
}

/** Over the frames that this page has shown of a live layer. `frames` are their sequence numbers. */
export function useLiveSeries(workspace: Workspace, layer: SceneLayer, quantity: Quantity): SeriesState {
  const [state, setState] = useState<SeriesState>({});
  const sample = useMemo(() => {
    const startedAt = workspace.client.now();
    let sampler: Sampler | undefined;
    let points: { frame: number; time: number; value: number | null }[] = [];
    async function add(shown: SceneLayer): Promise<SeriesState> {
      const asked = askedInPage(workspace, shown);
      const { sequence: frame = 0, at = workspace.client.now() } = workspace.feed.shown.get(shown.id) ?? {};
      sampler ??= await createSampler(quantity, asked);
      const time = shown.frame.time ?? (at - startedAt) / 1000;
      const value = orNull(await sampler.valueIn(asked));
      const newest = points.at(-1);
      // A look back at a frozen frame adds nothing, and a clock that runs backwards is a new run.
      if (!newest || frame > newest.frame)
        points = [
          ...(newest && time < newest.time ? [] : points.slice(1 - LIVE_FRAMES)),
          { frame, time, value },
        ];
      const timeUnit = shown.frame.time === undefined ? 's' : (shown.dataset.description.timeUnit ?? '');
      const [frames, times, values] = [
        points.map(({ frame }) => frame),
        points.map(({ time }) => time),
        points.map(({ value }) => value),
      ];
      return { series: { frames, times, values, unit: sampler.unit, timeUnit, frameCount: points.length } };
    }
    return newestOnly((shown: SceneLayer) =>
      add(shown).then(setState, (error) => setState({ problem: messageOf(error) })),
    );
  }, [JSON.stringify(quantity)]);
  useEffect(() => sample(layer), [sample, layer.frame]);
  return state;
}
