import type { VNode } from 'preact';
import type { Makeup } from '#shared/charts/makeup';
import { csvFile } from '#shared/query/csv';
import { countBalls, wordFor } from '../common/words.ts';
import { populationOn, useAnswered } from './answers.ts';
import { ChartCard, type ChartProps } from './chart-card.tsx';
import { MakeupTable } from './makeup-table.tsx';

function csvOf({ selected, rest, classes, means }: Makeup): string {
  return csvFile([
    ['statistic', 'column', 'class', 'selected', 'rest', 'difference'],
    ['count', null, null, selected, rest, null],
    ...classes.flatMap(({ column, shares, difference }) =>
      shares.map((share) => ['share', column, share.label, share.selected, share.rest, difference]),
    ),
    ...means.map((mean) => ['mean', mean.column, null, mean.selected, mean.rest, mean.difference]),
  ]);
}

export function MakeupChart({ workspace, open }: ChartProps<'makeup'>): VNode {
  const { layer } = open;
  const { answer, ...state } = useAnswered(workspace, layer, 'makeup', populationOn(workspace, layer));
  const title = answer?.selected
    ? `${countBalls(workspace, answer.selected, [layer.id])} selected`
    : 'Selection';
  return (
    <ChartCard {...{ workspace, open, title, ...state }} csv={answer && (() => [csvOf(answer)])}>
      {answer && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div class="chart-list stack" tabIndex={0}>
          {answer.selected > 0 ? (
            <MakeupTable makeup={answer} layer={layer} />
          ) : (
            <p class="muted">Select some {wordFor(workspace, 2, [layer.id])}, or drag across a chart.</p>
          )}
        </div>
      )}
    </ChartCard>
  );
}
