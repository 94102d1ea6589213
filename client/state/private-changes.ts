import { changedFields } from '#shared/room/differences';
import type { Change, RoomDocument } from '#shared/room/document';
import type { Transition } from '#shared/room/revert';

function targetOf(change: Change): string {
  return change.type === 'settings' ? 'settings' : `${change.collection}/${change.id}`;
}

function yieldTo(old: Change, newer: Change): Change[] {
  if (targetOf(old) !== targetOf(newer)) return [old];
  if (!('fields' in newer)) return [];
  if (old.type === 'remove') return [old];
  if (old.type === 'put') return [{ ...old, value: { ...old.value, ...newer.fields } } as Change];
  const kept = Object.entries(old.fields).filter(([field]) => !(field in newer.fields));
  if (kept.length === Object.keys(old.fields).length) return [old];
  return kept.length > 0 ? [{ ...old, fields: Object.fromEntries(kept) } as Change] : [];
}

/** Takes out of older changes whatever would hide newer ones. Untouched changes keep their identity. */
export function makeWayFor(older: readonly Change[], newer: readonly Change[]): readonly Change[] {
  return newer.reduce((changes, change) => changes.flatMap((old) => yieldTo(old, change)), older);
}

/**
 * Marks a saved view as open, and changes nothing. Kept among the private changes that make the view's look, it
 * comes and goes with them, and so does the caption.
 */
export function visitTo(view: string): Change {
  return { type: 'patch', collection: 'views', id: view, fields: {} };
}

/** The view that a private change marks as open. Real changes of views are never private. */
export function visitedView(change: Change): string | undefined {
  return change.type === 'patch' && change.collection === 'views' ? change.id : undefined;
}

/** Whether a change alters the balls on show or their caption, and is not just a viewer's own measurement. */
export function overridesPicture(change: Change): boolean {
  if (change.type === 'settings' || visitedView(change)) return true;
  return ['layers', 'styles', 'selections'].includes(change.collection);
}

/** False for the removal of a record that the room does not have, which can only have been private. */
export function concernsRoom(change: Change, document: RoomDocument): boolean {
  return change.type !== 'remove' || change.id in document[change.collection];
}

/** The fields of styles that an edit changed. */
export function restylings({ before, after }: Transition): Change[] {
  return Object.entries(after.styles)
    .filter(([id, style]) => style !== before.styles[id])
    .map(([id, style]) => ({
      type: 'patch',
      collection: 'styles',
      id,
      fields: changedFields(before.styles[id] ?? {}, style),
    }));
}
