import type { Change } from '#shared/room/document';
import type { Collection } from '#shared/room/records';
import type { Recipients, Workspace } from '../../state/workspace.ts';

export type Entry<Value> = Value & { id: string };

export function entriesOf<Value>(records: Readonly<Record<string, Value>>): Entry<Value>[] {
  return Object.entries(records).map(([id, record]) => ({ ...record, id }));
}

export function newestFirst<Value extends { createdAt: number }>(
  records: Readonly<Record<string, Value>>,
): Entry<Value>[] {
  return entriesOf(records).sort((a, b) => b.createdAt - a.createdAt);
}

function isAbout(change: Change, collection: Collection, id: string): boolean {
  return change.type !== 'settings' && change.collection === collection && change.id === id;
}

/** Who sees a record as this viewer sees it. */
export function audienceOf({ privateChanges }: Workspace, collection: Collection, id: string): Recipients {
  return privateChanges.value.some((change) => isAbout(change, collection, id)) ? 'me' : 'everyone';
}

/** Removes records for the current audience, in one edit with any `others`. Private ones just go. */
export function removeRecords(
  workspace: Workspace,
  collection: Collection,
  ids: readonly string[],
  others: readonly Change[] = [],
): void {
  workspace.change([...ids.map((id): Change => ({ type: 'remove', collection, id })), ...others]);
}
