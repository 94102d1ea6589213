import './styles/cards.css';
import './styles/dock.css';
import './styles/lists.css';
import './styles/marks.css';
import type { VNode } from 'preact';
import type { ToolProps } from './common/per-workspace.ts';
import { MeasurementList } from './measure/measurement-list.tsx';
import { NoteList } from './notes/note-list.tsx';

export { QuestionPanel } from './ask/question-panel.tsx';
export { ToolDock } from './dock.tsx';
export { ToolOverlay } from './overlay.tsx';
export { SelectionPanel } from './select/selection-panel.tsx';
export { openView } from './views/viewing.ts';
export { ViewsPanel } from './views/views-panel.tsx';

export function NotesPanel({ workspace }: ToolProps): VNode {
  return (
    <>
      <NoteList workspace={workspace} />
      <MeasurementList workspace={workspace} />
    </>
  );
}
