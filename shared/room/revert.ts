import { dependantsOf } from './apply.ts';
import { changedFields, changeFor, differences, holdsField } from './differences.ts';
import type { Change, RoomDocument } from './document.ts';
import { mergeLists } from './merge-lists.ts';

/** An atomic list of changes. With `held`, each applies only where the document still holds what its twin wrote. */
export interface Operation {
  changes: Change[];
  held?: Change[];
  /** The lists that the changes replace, as their author had them. What others have done to them since is kept. */
  seen?: Change[];
}

/** The document on either side of one edit. */
export interface Transition {
  before: RoomDocument;
  after: RoomDocument;
}

/** The operation that takes an edit back. Who presents, the playback and what people answered are not for undo. */
export function inverseOf({ before, after }: Transition): Operation & { held: Change[] } {
  const changes: Change[] = [];
  const held: Change[] = [];
  const [old, current] = [before, after].map(({ settings }) => ({
    ...settings,
    presenter: null,
    playback: null,
  }));
  const fields = changedFields(current, old);
  if (Object.keys(fields).length > 0) {
    changes.push({ type: 'settings', fields });
    held.push({ type: 'settings', fields: changedFields(old, current) });
  }
  for (const difference of differences(before, after)) {
    if (difference.collection === 'answers') continue;
    // An absent style is an empty one, so that each of its fields goes back by itself.
    const forward =
      difference.collection === 'styles' ? { ...difference, before: difference.before ?? {} } : difference;
    const back = changeFor({ ...forward, before: forward.after, after: forward.before });
    if (back.type === 'patch' && Object.keys(back.fields).length === 0) continue;
    changes.push(back);
    held.push(changeFor(forward));
  }
  return { changes, held };
}

function fieldsStillHeld(record: object, fields: object, held: Change): object | undefined {
  if (!('fields' in held)) return undefined;
  const kept = Object.entries(fields).filter(([field]) =>
    holdsField(record, field, Reflect.get(held.fields, field)),
  );
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function partStillHeld(document: RoomDocument, change: Change, held: Change): Change[] {
  const record = change.type === 'settings' ? document.settings : document[change.collection][change.id];
  if (change.type === 'put') return record ? [] : [change];
  if (!record) return [];
  if (change.type === 'remove') {
    return held.type === 'put' && Object.keys(changedFields(record, held.value)).length === 0 ? [change] : [];
  }
  const fields = fieldsStillHeld(record, change.fields, held);
  return fields ? [{ ...change, fields }] : [];
}

/** The changes that an operation by this viewer comes to in this document. */
export function effectiveChanges(
  document: RoomDocument,
  { changes, held, seen }: Operation,
  viewer: string,
): Change[] {
  if (!held) return seen ? changes.map((change) => mergeLists(change, seen, document)) : changes;
  const kept = changes.flatMap((change, index) =>
    held[index] ? partStillHeld(document, change, held[index]) : [],
  );
  const removed = new Set(
    kept.map((change) => change.type === 'remove' && `${change.collection}/${change.id}`),
  );
  const takesOthersWork = (change: Change): boolean =>
    change.type === 'remove' &&
    dependantsOf(document, change).some(({ collection, id }) => {
      const record = document[collection][id];
      return (
        record && 'author' in record && record.author.viewer !== viewer && !removed.has(`${collection}/${id}`)
      );
    });
  return kept.filter((change) => !takesOthersWork(change));
}
