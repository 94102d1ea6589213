import type { Change, RoomDocument } from './document.ts';
import type { Collection, RecordOf } from './records.ts';

export interface RecordKey {
  collection: Collection;
  id: string;
}

/** Records that make no sense without another, and so are removed with it: the collection of that one, and its ids. */
const DEPENDENCIES: { [Name in Collection]?: { on: Collection; ids(record: RecordOf<Name>): string[] } } = {
  replies: { on: 'notes', ids: ({ note }) => [note] },
  selections: { on: 'layers', ids: ({ layer }) => [layer] },
  measurements: { on: 'layers', ids: ({ balls }) => balls.map(({ layer }) => layer) },
};

const DEPENDENT_COLLECTIONS = Object.keys(DEPENDENCIES) as Collection[];

/** For each collection of records, their ids by the id of what they depend on, or once did. */
type Index = Map<string, Set<string>>;
const indexes = new WeakMap<object, Index>();

function ownersOf(collection: Collection, record: object | undefined): string[] {
  return (record && DEPENDENCIES[collection]?.ids(record as never)) ?? [];
}

function addTo(index: Index, collection: Collection, id: string, record: object): void {
  for (const owner of ownersOf(collection, record)) index.set(owner, (index.get(owner) ?? new Set()).add(id));
}

/** Made once for a collection, so that removing many records takes one pass over their dependants. */
function indexOf(collection: Collection, records: Readonly<Record<string, object>>): Index {
  let index = indexes.get(records);
  if (!index) {
    index = new Map();
    for (const id in records) addTo(index, collection, id, records[id]);
    indexes.set(records, index);
  }
  return index;
}

/** The records that are removed with this one. */
export function dependantsOf(document: RoomDocument, { collection, id }: RecordKey): RecordKey[] {
  const found = DEPENDENT_COLLECTIONS.filter((name) => DEPENDENCIES[name]?.on === collection).flatMap(
    (name) =>
      [...(indexOf(name, document[name]).get(id) ?? [])]
        .filter((key) => ownersOf(name, document[name][key]).includes(id))
        .map((key) => ({ collection: name, id: key })),
  );
  return collection === 'layers' ? [{ collection: 'styles', id }, ...found] : found;
}

/**
 * Gives the document after the changes, which must fit their schema. A patch of an absent record does
 * nothing, except that it makes a style. What is not changed keeps its identity.
 */
export function applyChanges(document: RoomDocument, changes: readonly Change[]): RoomDocument {
  if (changes.length === 0) return document;
  const next = { ...document };
  function writable(collection: Collection): Record<string, object> {
    if (next[collection] === document[collection]) {
      Object.assign(next, { [collection]: { ...document[collection] } });
    }
    return next[collection];
  }
  function write(collection: Collection, id: string, record: object): void {
    writable(collection)[id] = record;
    const index = indexes.get(next[collection]);
    if (index) addTo(index, collection, id, record);
  }
  for (const change of changes) {
    if (change.type === 'settings') {
      next.settings = { ...next.settings, ...change.fields };
    } else if (change.type === 'put') {
      write(change.collection, change.id, change.value);
    } else if (change.type === 'patch') {
      const record = next[change.collection][change.id];
      if (record || change.collection === 'styles')
        write(change.collection, change.id, { ...record, ...change.fields });
    } else {
      for (const { collection, id } of [change, ...dependantsOf(next, change)]) {
        if (next[collection][id]) delete writable(collection)[id];
      }
    }
  }
  return next;
}
