import type { Change, RoomDocument } from './document.ts';
import type { Collection } from './records.ts';

export interface RecordKey {
  collection: Collection;
  id: string;
}

/** The records that make no sense without this one, and so are removed with it. */
export function dependantsOf(document: RoomDocument, { collection, id }: RecordKey): RecordKey[] {
  const where = <Name extends Collection>(
    name: Name,
    depends: (record: RoomDocument[Name][string]) => boolean,
  ): RecordKey[] =>
    Object.entries(document[name])
      .filter(([, record]) => depends(record))
      .map(([key]) => ({ collection: name, id: key }));
  if (collection === 'notes') return where('replies', (reply) => reply.note === id);
  if (collection !== 'layers') return [];
  return [
    { collection: 'styles', id },
    ...where('selections', (selection) => selection.layer === id),
    ...where('measurements', ({ balls }) => balls.some((ball) => ball.layer === id)),
  ];
}

/**
 * Gives the document after the changes, which must fit their schema. A patch of an absent record does
 * nothing, except that it makes a style. What is not changed keeps its identity.
 */
export function applyChanges(document: RoomDocument, changes: readonly Change[]): RoomDocument {
  if (changes.length === 0) return document;
  const next = { ...document };
  const writable = (collection: Collection): Record<string, object> => {
    if (next[collection] === document[collection]) {
      Object.assign(next, { [collection]: { ...document[collection] } });
    }
    return next[collection];
  };
  for (const change of changes) {
    if (change.type === 'settings') {
      next.settings = { ...next.settings, ...change.fields };
    } else if (change.type === 'put') {
      writable(change.collection)[change.id] = change.value;
    } else if (change.type === 'patch') {
      const record = next[change.collection][change.id];
      if (record || change.collection === 'styles') {
        writable(change.collection)[change.id] = { ...record, ...change.fields };
      }
    } else {
      for (const { collection, id } of [change, ...dependantsOf(next, change)]) {
        if (next[collection][id]) delete writable(collection)[id];
      }
    }
  }
  return next;
}
