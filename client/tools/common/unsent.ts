import { type Signal, signal } from '@preact/signals';
import type { Workspace } from '../../state/workspace.ts';
import { perWorkspace } from './per-workspace.ts';

/** Gives the text that has been typed for a subject, such as a note, and not yet sent. */
export const unsentOf = perWorkspace(() => {
  const texts = new Map<string, Signal<string>>();
  return (subject: string): Signal<string> => {
    const text = texts.get(subject) ?? signal('');
    texts.set(subject, text);
    return text;
  };
});

/** Gives back text that the room refused, before whatever has been typed since. */
export function restoreUnsent(workspace: Workspace, subject: string, text: string): void {
  const unsent = unsentOf(workspace)(subject);
  unsent.value = [text, unsent.value].filter(Boolean).join('\n');
}
