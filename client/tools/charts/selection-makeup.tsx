import { ChartColumn } from 'lucide-preact';
import type { VNode } from 'preact';
import type { SceneLayer } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { Section } from '../../widgets/section.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { populationOn, useAnswered } from './answers.ts';
import { chartingOf } from './charting.ts';
import { MakeupTable } from './makeup-table.tsx';

type Props = ToolProps & { layer: SceneLayer };

/** Balls times columns, beyond which the answer takes many seconds, and so waits to be asked for. */
const MOST_UNASKED = 100e6;

function Contents({ workspace, layer }: Props): VNode {
  const { answer, problem } = useAnswered(workspace, layer, 'makeup', populationOn(workspace, layer));
  if (answer) return <MakeupTable makeup={answer} layer={layer} />;
  return <p class={problem ? 'problem' : 'muted'}>{problem ?? 'Working it out…'}</p>;
}

/** For the panel. */
export function SelectionMakeup({ workspace, layer }: Props): VNode {
  const show = (): void => chartingOf(workspace).add(layer.id, { kind: 'makeup' });
  const isQuick = layer.frame.count * layer.fields.length <= MOST_UNASKED;
  return (
    <Section
      title="What it is made of"
      actions={<Button label="Show as a chart" icon={ChartColumn} iconOnly={isQuick} onClick={show} />}
    >
      {isQuick && <Contents workspace={workspace} layer={layer} />}
    </Section>
  );
}
