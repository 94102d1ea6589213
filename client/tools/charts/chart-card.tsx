import { Download, Ellipsis, Image, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Chart } from '#shared/style/charts';
import { Button, classes } from '../../widgets/button.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { saveCsv, saveFile } from '../common/save-file.ts';
import { reporting } from '../common/tasks.ts';
import { drawChartPicture } from './chart-picture.ts';
import { chartingOf, type OpenChart } from './charting.ts';

export interface ChartProps<Kind extends Chart['kind']> extends ToolProps {
  open: OpenChart<Extract<Chart, { kind: Kind }>>;
}

interface CardProps extends ToolProps {
  open: OpenChart;
  title: string;
  busy: boolean;
  problem?: string;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  /** Shown over the chart on request. */
  options?: ComponentChildren;
  /** Absent until there is something to save. */
  csv?(): BlobPart[] | Promise<BlobPart[]>;
  children: ComponentChildren;
}

export function ChartCard({
  workspace,
  open,
  busy,
  problem,
  actions,
  options,
  csv,
  children,
  ...props
}: CardProps): VNode {
  const card = useRef<HTMLElement>(null);
  const [showsOptions, setShowsOptions] = useState(false);
  const { layers } = workspace.document.value;
  const title =
    Object.keys(layers).length > 1 ? `${props.title} · ${layers[open.layer.id]?.name}` : props.title;

  function save(work: () => Promise<void>): Promise<void> {
    setShowsOptions(false);
    return reporting(workspace, 'The file was not saved', work());
  }

  async function savePicture(): Promise<void> {
    const picture = card.current && (await drawChartPicture(card.current, title));
    if (picture) saveFile(workspace, ` ${title}.png`, picture);
  }

  return (
    <section
      ref={card}
      class={classes('chart card', `of-${open.chart.kind}`)}
      aria-label={`Chart: ${title}`}
      aria-busy={busy}
    >
      <div class="row chart-head">
        <h2 class="grow clip" title={title}>
          {title}
        </h2>
        {actions}
        <Button
          label="Chart options"
          icon={Ellipsis}
          iconOnly
          pressed={showsOptions}
          onClick={() => setShowsOptions(!showsOptions)}
        />
        <Button label="Close the chart" icon={X} iconOnly onClick={() => chartingOf(workspace).close(open)} />
      </div>
      <div class="chart-body">
        <div class="chart-content" inert={showsOptions}>
          {problem ? <p class="problem">{problem}</p> : children || <p class="muted">Working it out…</p>}
        </div>
        {showsOptions && (
          <div class="chart-options stack">
            {options}
            <div class="row wrap">
              <Button
                label="Save as CSV"
                icon={Download}
                kind="outline"
                disabled={!csv}
                onClick={() => save(async () => saveCsv(workspace, title, (await csv?.()) ?? []))}
              />
              <Button
                label="Save as picture"
                icon={Image}
                kind="outline"
                disabled={!csv}
                onClick={() => save(savePicture)}
              />
            </div>
          </div>
        )}
      </div>
    </section>
  );
}
