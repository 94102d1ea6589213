import { max, range, sum } from 'd3-array';
import { FunnelX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Distribution } from '#shared/charts/distribution';
import { className } from '#shared/data/class-names';
import { csvFile } from '#shared/query/csv';
import { Button } from '../../widgets/button.tsx';
import { Checkbox } from '../../widgets/fields.tsx';
import { countBalls } from '../common/words.ts';
import { selectingOf } from '../select/selecting.ts';
import { populationOn, useAnswered } from './answers.ts';
import { barsQuery, brushingOf } from './brush.ts';
import type { Drawing } from './canvas.ts';
import { ChartCard, type ChartProps } from './chart-card.tsx';
import { chartingOf } from './charting.ts';
import { Plot, type Stops } from './plot.tsx';

const figures = (count: number): string => count.toLocaleString('en');

function drawingOf(
  { edges, counts, selected }: Distribution,
  names: string[],
  hasSelection: boolean,
  log?: boolean,
): Drawing {
  const heights = {
    y: { range: [0, 1.05 * (max(counts) || 1)], whole: true },
    ys: counts,
    over: hasSelection ? selected : undefined,
  } as const;
  if (edges)
    return {
      ...heights,
      mark: 'steps',
      xs: edges,
      x: { range: [edges[0], edges[counts.length]], log: log && edges[0] > 0 },
    };
  return {
    ...heights,
    mark: 'bars',
    xs: range(counts.length),
    x: { range: [-0.5, Math.max(1, counts.length) - 0.5], labels: names },
  };
}

function csvOf({ column, edges, labels = [], counts, selected }: Distribution): string {
  const header = [...(edges ? [`${column} from`, `${column} to`] : [column]), 'count', 'selected'];
  return csvFile([
    header,
    ...counts.map((count, bar) => [
      ...(edges ? edges.slice(bar, bar + 2) : [labels[bar]]),
      count,
      selected[bar],
    ]),
  ]);
}

export function DistributionChart({ workspace, open }: ChartProps<'distribution'>): VNode {
  const { layer, chart } = open;
  const { column, log } = chart;
  const population = populationOn(workspace, layer);
  const { answer, ...state } = useAnswered(workspace, layer, 'distribution', { ...population, column, log });
  const hasSelection = population.selections?.some(({ effect }) => effect === 'highlight') ?? false;
  const names = useMemo(
    () => answer?.labels?.map((label) => className(layer.dataset.description, column, label)) ?? [],
    [answer],
  );
  const drawing = useMemo(() => answer && drawingOf(answer, names, hasSelection, log), [answer]);
  const { brush, conditions } = brushingOf(workspace);
  const isBrushed = conditions(layer).some((condition) => condition.column === answer?.column);
  const inWords = (chosen: number, count: number): string =>
    `${hasSelection ? `${figures(chosen)} of ` : ''}${countBalls(workspace, count, [layer.id])}`;

  function stopsOf(found: Distribution): Stops {
    const { edges, counts, selected } = found;
    return {
      count: counts.length,
      spotOf: (bar) => ({ x: edges ? [edges[bar], edges[bar + 1]] : [bar - 0.5, bar + 0.5] }),
      describe: (bar) =>
        `${edges ? `${edges[bar]} to ${edges[bar + 1]}` : names[bar]}: ${inWords(selected[bar], counts[bar])}`,
      pick({ from, to, isDone, adds }) {
        const toggles = adds || selectingOf(workspace).adding.value;
        const [first, last] = [Math.min(from, to), Math.max(from, to)];
        brush(
          layer,
          found.column,
          (earlier) => barsQuery(found, first, last, toggles ? earlier : []),
          isDone,
        );
      },
    };
  }

  function captionOf({ counts, selected, missing, outside }: Distribution): string {
    const others = [
      missing && `${figures(missing)} empty`,
      outside && `${figures(outside)} ${log ? 'not above 0' : 'infinite'}`,
    ];
    return [inWords(sum(selected), sum(counts)), ...others].filter(Boolean).join(' · ');
  }

  return (
    <ChartCard
      {...{ workspace, open, ...state }}
      title={column}
      csv={answer && (() => [csvOf(answer)])}
      actions={
        answer &&
        isBrushed && (
          <Button
            label="Clear the brush"
            icon={FunnelX}
            iconOnly
            onClick={() => brush(layer, answer.column, () => '', true)}
          />
        )
      }
      options={
        layer.fields.find(({ name }) => name === column)?.kind !== 'text' && (
          <Checkbox
            label="Logarithmic axis"
            value={log ?? false}
            onChange={(on) => chartingOf(workspace).replace(open, { ...chart, log: on })}
          />
        )
      }
    >
      {answer && drawing && (
        <Plot
          label={`Distribution of ${column}`}
          drawing={drawing}
          stops={stopsOf(answer)}
          caption={captionOf(answer)}
        />
      )}
    </ChartCard>
  );
}
