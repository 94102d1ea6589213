import { dequal } from 'dequal/lite';
import type { RecordKey } from './apply.ts';
import type { Change, RoomDocument } from './document.ts';
import { COLLECTIONS, type Collection, type RecordOf } from './records.ts';

export interface Difference extends RecordKey {
  before: RecordOf<Collection> | undefined;
  after: RecordOf<Collection> | undefined;
}

/** The records that are not the same object in both documents. */
export function differences(before: RoomDocument, after: RoomDocument): Difference[] {
  const found: Difference[] = [];
  for (const collection of COLLECTIONS) {
    const [old, current] = [before[collection], after[collection]];
    if (old === current) continue;
    for (const id in current) {
      if (old[id] !== current[id]) found.push({ collection, id, before: old[id], after: current[id] });
    }
    for (const id in old) {
      if (!current[id]) found.push({ collection, id, before: old[id], after: undefined });
    }
  }
  return found;
}

/** An absent field and a null one mean the same. */
export function holdsField(record: object, field: string, value: unknown): boolean {
  return dequal(Reflect.get(record, field) ?? null, value ?? null);
}

/** The fields that differ, with their values in `after`. */
export function changedFields(before: object, after: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries({ ...before, ...after })
      .map(([field]) => [field, Reflect.get(after, field) ?? null])
      .filter(([field, value]) => !holdsField(before, field, value)),
  );
}

/** Whether two documents say the same. An absent style is an empty one. */
export function holdSame(a: RoomDocument, b: RoomDocument): boolean {
  return [{ before: a.settings, after: b.settings }, ...differences(a, b)].every(
    ({ before = {}, after = {} }) => Object.keys(changedFields(before, after)).length === 0,
  );
}

/** The smallest change that turns a record's `before` into its `after`. */
export function changeFor({ collection, id, before, after }: Difference): Change {
  if (!after) return { type: 'remove', collection, id };
  if (!before) return { type: 'put', collection, id, value: after } as Change;
  return { type: 'patch', collection, id, fields: changedFields(before, after) } as Change;
}

/** Gives `next`, but built of `previous`'s objects wherever they are equal, so that `===` tells what changed. */
export function reuseEqual<Value>(previous: unknown, next: Value): Value {
  if (previous === next || typeof next !== 'object' || typeof previous !== 'object' || !next || !previous) {
    return next;
  }
  if (Array.isArray(next)) return dequal(previous, next) ? (previous as Value) : next;
  const entries = Object.entries(next).map(([key, value]) => [
    key,
    reuseEqual(Reflect.get(previous, key), value),
  ]);
  const same =
    entries.length === Object.keys(previous).length &&
    entries.every(([key, value]) => Reflect.get(previous, key) === value);
  return same ? (previous as Value) : Object.fromEntries(entries);
}
