import './styles/cards.css';
import './styles/dock.css';
import './styles/lists.css';
import './styles/marks.css';

export { ToolDock } from './dock.tsx';
export { ToolOverlay } from './overlay.tsx';
