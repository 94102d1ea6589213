/** Whether a key is a shortcut, and not meant for a dialog or for the control that has the focus. */
export function isShortcut({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return true;
  if (target.closest('dialog, textarea, select, input:not([type=range], [type=checkbox])')) return false;
  if (key === ' ' || key === 'Enter') return !target.closest('button, a, summary, input[type=checkbox]');
  return !(key.startsWith('Arrow') && target.closest('input, [role=tab]'));
}

/** Calls back for shortcut keys pressed without Ctrl, Cmd or Alt. Returns the way to stop listening. */
export function onShortcut(listener: (event: KeyboardEvent) => void): () => void {
  const filter = (event: KeyboardEvent): void => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && isShortcut(event)) listener(event);
  };
  addEventListener('keydown', filter);
  return () => removeEventListener('keydown', filter);
}

/** Whether a key belongs to an input method. Safari sends the Enter that ends one after the end, as key code 229. */
export function isComposing({ isComposing, keyCode }: KeyboardEvent): boolean {
  return isComposing || keyCode === 229;
}
