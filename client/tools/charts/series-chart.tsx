import { extent } from 'd3-array';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { SERIES_HEADER, type Series, seriesRows } from '#shared/charts/series';
import { csvFile } from '#shared/query/csv';
import { formatTime } from '#shared/room/clock';
import { Button } from '../../widgets/button.tsx';
import { Choice, Field } from '../../widgets/fields.tsx';
import { formatNumber } from '../../widgets/numbers.ts';
import { RuleField } from '../select/rule-field.tsx';
import { exampleQuery } from '../select/search.tsx';
import { playerOf } from '../time/player.ts';
import { type Drawing, padded } from './canvas.ts';
import { ChartCard, type ChartProps } from './chart-card.tsx';
import { chartingOf } from './charting.ts';
import { Plot, type Stops } from './plot.tsx';
import { titleOf } from './titles.ts';
import { type SeriesState, useLiveSeries, useStoredSeries } from './use-series.ts';

type Props = ChartProps<'series'>;

/** Runs that were joined may start their clocks again, and then only the frames are in order. */
function risingTimes({ times }: Series): number[] | undefined {
  const known = times.filter((time) => time !== null);
  return known.length === times.length && known.every((time, at) => at === 0 || time > known[at - 1])
    ? known
    : undefined;
}

function drawingOf(series: Series): Drawing {
  const { frames, values, unit, timeUnit, frameCount } = series;
  const times = risingTimes(series);
  const xs = times ?? frames;
  const timeTitle = timeUnit === 'step' ? 'Step' : timeUnit ? `Time (${timeUnit})` : 'Time';
  // The line grows into the room that the frames still to come will take.
  const span = ((xs[xs.length - 1] - xs[0]) * (frameCount - 1)) / (xs.length - 1) || 1;
  const [low = 0, high = 1] = extent(values.filter((value) => value !== null));
  return {
    mark: 'line',
    xs,
    ys: values,
    x: { range: [xs[0], xs[0] + span], title: times ? timeTitle : 'Frame', whole: !times },
    y: { range: padded([low, high]), title: unit || undefined },
  };
}

function Options({ workspace, open }: Props): VNode | null {
  const { layer, chart } = open;
  const { quantity } = chart;
  if ('at' in quantity || quantity.of === 'value' || quantity.of === 'drawn') return null;
  const set = (fields: object): void =>
    chartingOf(workspace).replace(open, { ...chart, quantity: { ...quantity, ...fields } });
  const columns = layer.fields.filter(({ kind }) => kind !== 'text').map(({ name }) => [name, name] as const);
  return (
    <>
      {quantity.of === 'mean' && (
        <Field label="Mean of">
          <Choice
            label="Mean of"
            value={quantity.column}
            options={columns}
            onChange={(column) => set({ column })}
          />
        </Field>
      )}
      <RuleField
        workspace={workspace}
        layer={layer}
        label="Query of the chart"
        placeholder={`All, or such as ${exampleQuery(layer)}`}
        value={quantity.where ?? ''}
        onChange={(where) => set({ where })}
      />
    </>
  );
}

interface CardProps extends Props, SeriesState {
  /** The frame on show, as the series numbers it. */
  shown?: number;
  onPick?: Stops['pick'];
  paused?: boolean;
  onPause?(paused: boolean): void;
}

function SeriesCard({
  workspace,
  open,
  series,
  problem,
  progress,
  shown,
  onPick,
  paused,
  onPause,
}: CardProps): VNode {
  const drawing = useMemo(() => series && drawingOf(series), [series]);
  const title = titleOf(open.chart);

  function plot({ frames, times, values, unit, timeUnit }: Series, { xs, y }: Drawing): VNode {
    const stops: Stops = {
      count: frames.length,
      spotOf: (stop) => ({ x: [xs[stop], xs[stop]] }),
      describe(stop) {
        const [value, time] = [values[stop], times[stop]];
        const text =
          value === null ? 'No value' : `${formatNumber(value, y.range[1] - y.range[0])} ${unit}`.trim();
        return `${text} at ${time === null ? `frame ${frames[stop]}` : formatTime(time, timeUnit)}`;
      },
      pick: (swept) => onPick?.(swept),
    };
    const playhead = frames.indexOf(shown ?? -1);
    return (
      <Plot
        label={`${title} over time`}
        drawing={drawing as Drawing}
        stops={stops}
        marked={playhead < 0 ? undefined : stops.spotOf(playhead)}
        caption={playhead < 0 ? '' : stops.describe(playhead)}
      />
    );
  }

  return (
    <ChartCard
      {...{ workspace, open, title, problem }}
      busy={progress !== undefined && !paused}
      csv={
        series && progress === undefined ? () => [csvFile([SERIES_HEADER, ...seriesRows(series)])] : undefined
      }
      options={<Options workspace={workspace} open={open} />}
      actions={
        progress !== undefined && (
          <>
            <progress aria-label="Frames worked out" value={progress} />
            <Button label={paused ? 'Continue' : 'Cancel'} onClick={() => onPause?.(!paused)} />
          </>
        )
      }
    >
      {series && drawing ? plot(series, drawing) : paused && <p class="muted">Cancelled.</p>}
    </ChartCard>
  );
}

function StoredSeries({ workspace, open }: Props): VNode {
  const [paused, onPause] = useState(false);
  const state = useStoredSeries(workspace, open.layer, open.chart.quantity, paused);
  const { seek, scrub } = playerOf(workspace);
  const onPick: Stops['pick'] = ({ to, isDone }) => (isDone ? seek(to) : scrub(to));
  return (
    <SeriesCard {...{ workspace, open, paused, onPause, onPick, ...state }} shown={open.layer.frameIndex} />
  );
}

function LiveSeries({ workspace, open }: Props): VNode {
  const state = useLiveSeries(workspace, open.layer, open.chart.quantity);
  const shown = Math.min(
    workspace.feed.shown.get(open.layer.id)?.sequence ?? 0,
    state.series?.frames.at(-1) ?? 0,
  );
  return <SeriesCard {...{ workspace, open, shown, ...state }} />;
}

export function SeriesChart(props: Props): VNode {
  const key = JSON.stringify(props.open.chart.quantity);
  return props.workspace.feed.datasets.has(props.open.layer.id) ? (
    <LiveSeries key={key} {...props} />
  ) : (
    <StoredSeries key={key} {...props} />
  );
}
