import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SceneLayer } from '#shared/scene/scene';
import type { Chart, ChartOf, Quantity } from '#shared/style/charts';
import type { Workspace } from '../../state/workspace.ts';
import { Button } from '../../widgets/button.tsx';
import { Choice } from '../../widgets/fields.tsx';
import { hasFrames, shownLayers } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { measuringOf } from '../measure/measuring.ts';
import { wordsOf } from '../select/query-answer.ts';
import { RuleField } from '../select/rule-field.tsx';
import { exampleQuery } from '../select/search.tsx';
import { chartingOf, seriesOf } from './charting.ts';
import { measurementTitle, titleOf } from './titles.ts';

type Offer = readonly [text: string, chart: Chart | 'count'];

function offersOverTime(workspace: Workspace, layer: SceneLayer): Offer[] {
  const offer = (quantity: Quantity, title?: string): Offer => {
    const chart: ChartOf<'series'> = { kind: 'series', quantity, ...(title && { title }) };
    return [titleOf(chart), chart];
  };
  const measured = measuringOf(workspace).readings.value.flatMap((measurement) => {
    const series = seriesOf(workspace, measurement);
    return series?.layer.id === layer.id
      ? [offer(series.quantity, measurementTitle(workspace, measurement))]
      : [];
  });
  const { id, atomName, residueNumber, category } = layer.dataset.description.roles;
  const names = layer.fields.find(({ name }) => name === atomName)?.classes;
  const hasProtein = wordsOf(layer).classes.has('protein') && names?.some(({ label }) => label === 'CA');
  return [
    ...measured,
    ...Object.keys(layer.frame.values ?? {}).map((name) => offer({ of: 'value', name })),
    offer({ of: 'rmsd', ...(hasProtein && { where: 'protein and name CA' }) }),
    ['Count of a query…', 'count'],
    ...layer.fields
      .filter(({ kind, name }) => kind !== 'text' && ![id, residueNumber, category].includes(name))
      .map(({ name }) => offer({ of: 'mean', column: name })),
  ];
}

/** On a closed list, an arrow or a letter would add the first chart that it comes to. */
function openListByKey(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLSelectElement) || target.value !== '' || ctrlKey || metaKey || altKey) return;
  if (!/^(Arrow.*|Page.*|Home|End|\S)$/.test(key)) return;
  event.preventDefault();
  try {
    target.showPicker();
  } catch {
    // Safari and frames of another origin refuse. Space opens the list there.
  }
}

/** The bar from which a chart is added. */
export function ChartChooser({ workspace }: ToolProps): VNode | null {
  const { add, choosing } = chartingOf(workspace);
  const [wanted, setWanted] = useState('');
  const [isCounting, setCounting] = useState(false);
  const bar = useRef<HTMLDivElement>(null);
  // The bar comes before its button in the order of Tab. A click leaves no button focused.
  useLayoutEffect(() => {
    const opener = document.activeElement;
    if (!(opener instanceof HTMLButtonElement)) return;
    bar.current?.querySelector('select')?.focus();
    return () => opener.focus();
  }, []);
  const layers = shownLayers(workspace);
  const layer = layers.find(({ id }) => id === wanted) ?? layers[0];
  if (!layer) return null;

  function open(chart: Offer[1]): void {
    setCounting(chart === 'count');
    if (chart === 'count') return;
    add(layer.id, chart);
    choosing.value = false;
  }

  const choice = (label: string, offers: Offer[]): VNode => (
    <Choice
      label={label}
      value=""
      options={[['', `${label}…`], ...offers.map(([text], place) => [String(place), text] as const)]}
      onChange={(place) => place && open(offers[Number(place)][1])}
    />
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the lists inside.
    <div ref={bar} class="card tool-options chart-chooser" onKeyDown={openListByKey}>
      {layers.length > 1 && (
        <Choice
          label="Layer to chart"
          value={layer.id}
          options={layers.map(({ id }) => [id, workspace.document.value.layers[id]?.name] as const)}
          onChange={setWanted}
        />
      )}
      {choice(
        'Distribution of',
        layer.fields.map(({ name }) => [name, { kind: 'distribution', column: name }]),
      )}
      {hasFrames(workspace, layer) && choice('Over time', offersOverTime(workspace, layer))}
      <Button label="What is selected" kind="outline" onClick={() => open({ kind: 'makeup' })} />
      {isCounting && (
        <RuleField
          workspace={workspace}
          layer={layer}
          label="Query to count"
          placeholder={`Such as ${exampleQuery(layer)}`}
          value=""
          focused
          onChange={(where) => open({ kind: 'series', quantity: { of: 'count', where } })}
          onCancel={() => setCounting(false)}
        />
      )}
    </div>
  );
}
