import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';
import type { PanelTab } from '../../state/workspace.ts';
import { NotesPanel, QuestionPanel, SelectionPanel, ViewsPanel } from '../../tools/index.tsx';
import { Button } from '../../widgets/button.tsx';
import { CameraTab } from './camera-tab.tsx';
import { LayersTab } from './layers-tab.tsx';
import './panel.css';

interface PanelProps {
  room: OpenRoom;
  importer: Importer;
}

const TABS: [PanelTab, string][] = [
  ['layers', 'Layers'],
  ['select', 'Select'],
  ['views', 'Views'],
  ['notes', 'Notes'],
  ['camera', 'Camera'],
];

function Contents({ room, importer, tab }: PanelProps & { tab: PanelTab }): VNode {
  switch (tab) {
    case 'layers':
      return <LayersTab room={room} importer={importer} />;
    case 'select':
      return <SelectionPanel workspace={room} />;
    case 'views':
      return (
        <>
          <ViewsPanel workspace={room} />
          <QuestionPanel workspace={room} />
        </>
      );
    case 'notes':
      return <NotesPanel workspace={room} />;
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
          {TABS.map(([tab, name]) => (
            <button
              key={tab}
              id={`tab-${tab}`}
              type="button"
              role="tab"
              aria-selected={tab === open}
              tabIndex={tab === open ? 0 : -1}
              onClick={() => show(tab)}
            >
              {name}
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
