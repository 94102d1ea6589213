import type { VNode } from 'preact';
import type { Legend, SceneLayer } from '#shared/scene/scene';
import type { Workspace } from '../../state/workspace.ts';
import { useAnswered } from '../../tools/charts/answers.ts';
import { shownOn } from '../../tools/select/large-layers.ts';
import { ClassList } from '../class-list.tsx';

interface Props {
  workspace: Workspace;
  layer: SceneLayer;
  legend: Extract<Legend, { kind: 'classes' }>;
  onHide(labels: string[]): void;
}

/** The classes of a legend that filters thin out, counted among all of a layer that is loaded only in part. */
export function CountedClasses({ workspace, layer, legend, onHide }: Props): VNode {
  const { column, tallied } = legend;
  const { filters, selections } = shownOn(workspace, layer);
  const { answer, busy } = useAnswered(workspace, layer, 'distribution', {
    column,
    classes: true,
    frame: layer.frameIndex,
    parts: tallied?.parts,
    // A class that the legend itself hides keeps its count.
    filters: filters?.filter((filter) => filter.by !== 'class' || filter.column !== column),
    selections,
  });
  const countOf = (label: string): number | undefined =>
    label === '' ? answer?.missing : answer?.counts[answer.labels?.indexOf(label) ?? -1];
  const counted = (tallied ?? legend).classes.map((entry) => ({
    ...entry,
    count: busy ? undefined : countOf(entry.label),
  }));
  return (
    <ClassList
      classes={counted.filter(({ label, hidden }) => hidden || countOf(label) !== 0)}
      onHide={onHide}
    />
  );
}
