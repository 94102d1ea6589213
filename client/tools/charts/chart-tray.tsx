import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Chart } from '#shared/style/charts';
import type { ToolProps } from '../common/per-workspace.ts';
import { chartingOf } from './charting.ts';
import './charts.css';
import { DistributionChart } from './distribution-chart.tsx';
import { MakeupChart } from './makeup-chart.tsx';
import { SectionChart } from './section-chart.tsx';
import { SeriesChart } from './series-chart.tsx';

export { ChartChooser } from './chart-chooser.tsx';
export { SectionOutlines } from './section-outlines.tsx';

/** What a card is about. It keeps its numbers while its options change, and when one before it is closed. */
function subjectOf(chart: Chart): unknown {
  if (chart.kind === 'distribution') return chart.column;
  if (chart.kind === 'section') return [chart.from, chart.to];
  return chart.kind === 'series' && { ...chart.quantity, where: undefined };
}

/** The open charts, in a row under the picture. */
export function ChartTray({ workspace }: ToolProps): VNode {
  const charts = chartingOf(workspace).open.value;
  const tray = useRef<HTMLDivElement>(null);
  const earlier = useRef(charts.length);
  useLayoutEffect(() => {
    if (charts.length > earlier.current) tray.current?.scrollTo({ left: tray.current.scrollWidth });
    earlier.current = charts.length;
  }, [charts.length]);
  const subjects = charts.map(({ layer, chart }) => JSON.stringify([layer.id, chart.kind, subjectOf(chart)]));
  return (
    <div ref={tray} class="chart-tray">
      {charts.map(({ chart, ...open }, at) => {
        const key = `${subjects[at]} ${subjects.slice(0, at).filter((subject) => subject === subjects[at]).length}`;
        if (chart.kind === 'distribution')
          return <DistributionChart key={key} workspace={workspace} open={{ ...open, chart }} />;
        if (chart.kind === 'series')
          return <SeriesChart key={key} workspace={workspace} open={{ ...open, chart }} />;
        if (chart.kind === 'section')
          return <SectionChart key={key} workspace={workspace} open={{ ...open, chart }} />;
        return <MakeupChart key={key} workspace={workspace} open={{ ...open, chart }} />;
      })}
    </div>
  );
}
