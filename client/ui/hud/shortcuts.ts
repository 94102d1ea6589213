import type { OpenRoom } from '../../state/open-room.ts';
import { isShortcut } from '../../widgets/keys.ts';
import { openDialog } from '../dialogs/open-dialog.ts';

/** The page's own keys; the camera and the tools listen for theirs. Returns the way to stop. */
export function listenToPageKeys(room: OpenRoom): () => void {
  function actionFor({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): (() => void) | undefined {
    const letter = key.toLowerCase();
    if (altKey) return undefined;
    if (ctrlKey || metaKey) return { z: shiftKey ? room.redo : room.undo, y: room.redo }[letter];
    return { f: room.viewpoint.fit, '?': () => openDialog('help') }[letter];
  }

  function listener(event: KeyboardEvent): void {
    // Ctrl-Z belongs to a text field, but a dropdown has no undo of its own.
    const overDropdown = (event.ctrlKey || event.metaKey) && event.target instanceof HTMLSelectElement;
    const action = (overDropdown || isShortcut(event)) && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  addEventListener('keydown', listener);
  return () => removeEventListener('keydown', listener);
}
