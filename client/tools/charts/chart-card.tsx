import { Download, Ellipsis, Image, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Chart } from '#shared/style/charts';
import { Button, classes } from '../../widgets/button.tsx';
import { download } from '../../widgets/download.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { saveCsv } from '../common/save-csv.ts';
import { reporting } from '../common/tasks.ts';
import { colourOf } from './canvas.ts';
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

/** The canvas on the card's own ground, between its title and its caption. */
function pictureOf(plot: HTMLCanvasElement, title: string, caption: string): Promise<Blob | null> {
  const scale = plot.width / plot.clientWidth;
  const [margin, line] = [10 * scale, 24 * scale];
  const canvas = Object.assign(document.createElement('canvas'), {
    width: plot.width + 2 * margin,
    height: plot.height + 2 * line + margin,
  });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = colourOf('surface');
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(plot, margin, line + margin / 2);
  context.fillStyle = colourOf('text');
  context.font = `600 ${13 * scale}px Inter, system-ui, sans-serif`;
  context.fillText(title, margin, line - margin / 2, plot.width);
  context.font = `${11 * scale}px Inter, system-ui, sans-serif`;
  context.fillText(caption, margin, canvas.height - margin, plot.width);
  return new Promise((resolve) => canvas.toBlob(resolve));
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
  const { layers, settings } = workspace.document.value;
  const title =
    Object.keys(layers).length > 1 ? `${props.title} · ${layers[open.layer.id]?.name}` : props.title;

  function save(work: () => Promise<void>): Promise<void> {
    setShowsOptions(false);
    return reporting(workspace, 'The file was not saved', work());
  }

  async function savePicture(): Promise<void> {
    const [plot, caption] = [
      card.current?.querySelector('canvas'),
      card.current?.querySelector('.chart-caption'),
    ];
    const picture = plot && (await pictureOf(plot, title, caption?.textContent ?? ''));
    if (picture) download(`${settings.name} ${title}.png`, picture);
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
              {open.chart.kind !== 'makeup' && (
                <Button
                  label="Save as picture"
                  icon={Image}
                  kind="outline"
                  disabled={!csv}
                  onClick={() => save(savePicture)}
                />
              )}
            </div>
          </div>
        )}
      </div>
    </section>
  );
}
