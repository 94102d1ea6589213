import { type LucideIcon, Video, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import type { PanelTab } from '../../state/workspace.ts';
import { QuestionPanel } from '../../tools/ask/question-panel.tsx';
import { MeasurementList } from '../../tools/measure/measurement-list.tsx';
import { NoteList } from '../../tools/notes/note-list.tsx';
import { SelectionPanel } from '../../tools/select/selection-panel.tsx';
import { ViewsPanel } from '../../tools/views/views-panel.tsx';
import { Button } from '../../widgets/button.tsx';
import { CameraTab } from './camera-tab.tsx';
import { LayersTab } from './layers-tab.tsx';
import './panel.css';

interface PanelProps {
  room: OpenRoom;
  importer: Importer;
}

const TABS: [tab: PanelTab, name: string, icon?: LucideIcon][] = [
  ['layers', 'Layers'],
  ['select', 'Select'],
  ['measure', 'Measure'],
  ['views', 'Views'],
  ['notes', 'Notes'],
  ['camera', 'Camera', Video],
];

function Contents({ room, importer, tab }: PanelProps & { tab: PanelTab }): VNode {
  switch (tab) {
    case 'layers':
      return <LayersTab room={room} importer={importer} />;
    case 'select':
      return <SelectionPanel workspace={room} />;
    case 'measure':
      return <MeasurementList workspace={room} />;
    case 'views':
      return (
        <>
          <ViewsPanel workspace={room} />
          <QuestionPanel workspace={room} />
        </>
      );
    case 'notes':
      return <NoteList workspace={room} />;
    case 'camera':
      return <CameraTab room={room} />;
  }
}

export function Panel({ room, importer }: PanelProps): VNode | null {
  const open = room.panel.value;
  if (!open) return null;
  const show = (tab: PanelTab | null): void => {
    room.panel.value = tab;
  };
  const moveByArrow = ({ key }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
    if (!step) return;
    const [next] = TABS[(TABS.findIndex(([tab]) => tab === open) + step) % TABS.length];
    show(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <aside class="panel card" aria-label="Panel">
      <div class="panel-head">
        <div role="tablist" aria-label="Panel" onKeyDown={moveByArrow}>
          {TABS.map(([tab, name, Icon]) => (
            <button
              key={tab}
              id={`tab-${tab}`}
              type="button"
              role="tab"
              aria-label={Icon && name}
              title={Icon && name}
              aria-selected={tab === open}
              tabIndex={tab === open ? 0 : -1}
              onClick={() => show(tab)}
            >
              {Icon ? <Icon size={16} aria-hidden="true" /> : name}
            </button>
          ))}
        </div>
        <Button label="Close the panel" icon={X} iconOnly onClick={() => show(null)} />
      </div>
      <div key={open} class="panel-body" role="tabpanel" aria-labelledby={`tab-${open}`}>
        <Contents room={room} importer={importer} tab={open} />
      </div>
    </aside>
  );
}
