import type { Workspace } from '../state/workspace.ts';
import { onShortcut } from '../widgets/keys.ts';
import { cancel, toggleTool } from './actions.ts';
import { pictureOf } from './common/picture.ts';
import { gesturesOf } from './gestures.ts';
import { selectingOf } from './select/selecting.ts';
import { liveOf } from './time/live.ts';
import { playerOf } from './time/player.ts';
import { viewingOf } from './views/viewing.ts';

/** The keyboard cannot aim as finely as a mouse. */
const ENTER_REACH = 40;
const REPEATING = new Set([',', '.']);

function playOrFreeze(workspace: Workspace): void {
  const { streams, heldAt, freeze, resume } = liveOf(workspace);
  if (playerOf(workspace).canPlay.value) playerOf(workspace).toggle();
  else if (streams.value.some((stream) => heldAt(stream) !== null)) resume();
  else freeze();
}

function actionFor(
  workspace: Workspace,
  { key, code, shiftKey, target }: KeyboardEvent,
): (() => void) | undefined {
  const { openAt, place, views } = viewingOf(workspace);
  const step = (by: 1 | -1): void => {
    if (workspace.scene.frameCount > 1) playerOf(workspace).step(by);
  };
  const tapCentre = (): void => {
    const { centreX: x, centreY: y } = pictureOf(workspace).view.value;
    gesturesOf(workspace).tap({ type: 'tap', x, y, shiftKey, touch: true }, ENTER_REACH);
  };
  const actions: Record<string, () => void> = {
    v: () => toggleTool(workspace, 'select'),
    m: () => toggleTool(workspace, 'measure'),
    n: () => toggleTool(workspace, 'note'),
    l: () => gesturesOf(workspace).holdLaser(true),
    enter: tapCentre,
    escape: () => cancel(workspace),
    ' ': () => playOrFreeze(workspace),
    ',': () => step(-1),
    '.': () => step(1),
  };
  if (!workspace.compact) actions['/'] = selectingOf(workspace).openSearch;
  // A presenter's clicker sends these. With no views, or on a slider, they keep their usual meaning.
  if (views.value.length > 0 && !(target instanceof HTMLInputElement)) {
    actions.pageup = () => openAt(place.value - 1);
    actions.pagedown = () => openAt(place.value + 1);
  }
  // On a French keyboard the top row gives digits only with Shift.
  const digit = /^[1-9]$/.test(key) ? key : !shiftKey && /^Digit([1-9])$/.exec(code)?.[1];
  return actions[key.toLowerCase()] ?? (digit ? () => openAt(Number(digit) - 1) : undefined);
}

/** Returns the way to stop listening. */
export function listenToShortcuts(workspace: Workspace): () => void {
  const listening = new AbortController();
  const letGo = (): void => gesturesOf(workspace).holdLaser(false);
  addEventListener('keyup', ({ key }) => key.toLowerCase() === 'l' && letGo(), listening);
  addEventListener('blur', letGo, listening);
  const stop = onShortcut((event) => {
    const action = actionFor(workspace, event);
    if (!action) return;
    // Escape must still close a menu.
    if (event.key !== 'Escape') event.preventDefault();
    if (!event.repeat || REPEATING.has(event.key)) action();
  });
  return () => {
    stop();
    listening.abort();
  };
}
