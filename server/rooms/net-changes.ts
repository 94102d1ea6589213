import { dequal } from 'dequal/lite';
import { applyChanges } from '#shared/room/apply';
import { changedFields, type Difference, differences } from '#shared/room/differences';
import type { Change, RoomDocument } from '#shared/room/document';

function isReal({ before, after }: Difference): boolean {
  return !dequal(before, after);
}

/**
 * The changes that led from one document to another, or fewer with the same outcome where some did nothing or
 * undid each other. So the log grows by what an edit does, however long it is.
 */
export function netChanges(
  changes: Change[],
  before: RoomDocument,
  after: RoomDocument,
  found: readonly Difference[],
): Change[] {
  const fields = changedFields(before.settings, after.settings);
  const settings: Change[] = Object.keys(fields).length > 0 ? [{ type: 'settings', fields }] : [];
  if (settings.length + found.filter(isReal).length >= changes.length) return changes;
  const removals = found.flatMap(({ collection, id, after }): Change[] =>
    after ? [] : [{ type: 'remove', collection, id }],
  );
  // A removal takes its dependants along, and the edit may have put some of those back.
  const puts = differences(applyChanges(before, removals), after)
    .filter(isReal)
    .map(({ collection, id, after }) => ({ type: 'put', collection, id, value: after }) as Change);
  return [...settings, ...removals, ...puts];
}
