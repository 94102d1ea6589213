import type { Change } from '#shared/room/document';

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

/** Whether a change alters the balls on show, and is not just a viewer's own measurement, note or view. */
export function overridesPicture(change: Change): boolean {
  return change.type === 'settings' || ['layers', 'styles', 'selections'].includes(change.collection);
}
