import { ChartColumn } from 'lucide-preact';
import type { VNode } from 'preact';
import type { SceneLayer } from '#shared/scene/scene';
import { Button } from '../../widgets/button.tsx';
import { Section } from '../../widgets/section.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { populationOn, useAnswered } from './answers.ts';
import { chartingOf } from './charting.ts';
import { MakeupTable } from './makeup-table.tsx';

/** For the panel. */
export function SelectionMakeup({ workspace, layer }: ToolProps & { layer: SceneLayer }): VNode {
  const { answer, problem } = useAnswered(workspace, layer, 'makeup', populationOn(workspace, layer));
  const show = (): void => chartingOf(workspace).add(layer.id, { kind: 'makeup' });
  return (
    <Section
      title="What it is made of"
      actions={<Button label="Show as a chart" icon={ChartColumn} iconOnly onClick={show} />}
    >
      {answer ? (
        <MakeupTable makeup={answer} layer={layer} />
      ) : (
        <p class={problem ? 'problem' : 'muted'}>{problem ?? 'Working it out…'}</p>
      )}
    </Section>
  );
}
