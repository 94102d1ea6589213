import { Plus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { SceneLayer } from '#shared/scene/scene';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import { editedLayer } from '../../state/panel-focus.ts';
import { Button } from '../../widgets/button.tsx';
import { Section } from '../../widgets/section.tsx';
import { chooseFiles } from '../file-drop.tsx';
import { lazy } from '../lazy.tsx';
import { CutSection } from './cut-section.tsx';
import { DataSection } from './data-section.tsx';
import { FilterSection } from './filter-section.tsx';
import { LayerRow } from './layer-row.tsx';
import { LookSection, MoreStyle } from './look-section.tsx';
import { PartsSection } from './parts-section.tsx';
import { PlacementSection } from './placement-section.tsx';

const AssemblyField = lazy(async () => (await import('./periodic-sections.tsx')).AssemblyField);
const PeriodicFolds = lazy(async () => (await import('./periodic-sections.tsx')).PeriodicFolds);

function isMatter({ dataset, frame }: SceneLayer): boolean {
  return frame.cell !== undefined || ['molecule', 'particles'].includes(dataset.description.kind);
}

export function LayersTab({ room, importer }: { room: OpenRoom; importer: Importer }): VNode {
  const records = Object.entries(room.document.value.layers).sort(
    ([, a], [, b]) => a.createdAt - b.createdAt,
  );
  const [id] = records.find(([id]) => id === editedLayer.value) ?? records[0] ?? [];
  const layers = room.shown.layers.value;
  const layer = layers.find((layer) => layer.id === id);
  // A file that is still being read is not in the room yet, and so cannot be placed. Its style is a record of its own.
  const isStored = id !== undefined && id in room.shared.value.layers;
  // A layer that goes in the middle of a drag takes the slider along, and nothing else would end the preview.
  useEffect(() => () => room.preview(null), [room, id]);
  const add = <Button label="Add a file" icon={Plus} onClick={() => chooseFiles(importer.addFiles)} />;
  return (
    <>
      {!room.canEdit.value && <p class="section muted">What you change here is just for you.</p>}
      <Section title="Layers" actions={room.canEdit.value && add}>
        {records.length === 0 && <p class="muted">Each file that is added becomes a layer.</p>}
        <ul class="layer-list">
          {records.map(([key, record]) => (
            <LayerRow
              key={key}
              room={room}
              id={key}
              record={record}
              layer={layers.find((layer) => layer.id === key)}
              chosen={key === id}
              onChoose={() => {
                editedLayer.value = key;
              }}
            />
          ))}
        </ul>
        {layer && <DataSection key={id} room={room} layer={layer} importer={importer} />}
        {layer && isMatter(layer) && <AssemblyField room={room} layer={layer} />}
      </Section>
      {layer && (
        <div key={id} class="layer-settings">
          <LookSection room={room} layer={layer} />
          <PartsSection room={room} layer={layer} />
          <FilterSection room={room} layer={layer} />
          <MoreStyle room={room} layer={layer} />
          {isMatter(layer) && <PeriodicFolds room={room} layer={layer} />}
          <CutSection room={room} layer={layer} />
          {room.canEdit.value && isStored && <PlacementSection room={room} layer={layer} />}
        </div>
      )}
    </>
  );
}
