import * as v from 'valibot';
import { applyChanges } from './apply.ts';
import { type Change, createDocument, type RoomDocument } from './document.ts';
import type { Collection } from './records.ts';
import { changesSchema } from './schemas.ts';

type Fields = Record<string, unknown>;

/** Gives new fields, or the same object if none change. A patch is not `whole`, and gets no defaults. */
type Rewrite = (fields: Fields, whole: boolean) => Fields;

/** How the records of the version before become those of `version`. A new optional field needs no rewrite. */
export interface Migration {
  version: number;
  rewrites: Partial<Record<Collection | 'settings', Rewrite>>;
}

/** Numbered from 2, and run forward only. One that has been released never changes. */
export const MIGRATIONS: readonly Migration[] = [{ version: 2, rewrites: {} }];

/** Of snapshots, log entries and exported rooms alike. */
export const DOCUMENT_VERSION = MIGRATIONS.length + 1;

function migrateChange(change: Change, { rewrites }: Migration, wholeSettings: boolean): Change {
  const rewrite = rewrites[change.type === 'settings' ? 'settings' : change.collection];
  if (!rewrite || change.type === 'remove') return change;
  const old = change.type === 'put' ? change.value : change.fields;
  const fields = rewrite(old, change.type === 'put' || (change.type === 'settings' && wholeSettings));
  return fields === old ? change : { ...change, [change.type === 'put' ? 'value' : 'fields']: fields };
}

/** Brings changes of an older version up to date. Throws if a migration makes what the schemas refuse. */
export function migrateChanges(
  version: number,
  changes: Change[],
  { migrations = MIGRATIONS, wholeSettings = false } = {},
): Change[] {
  const due = migrations.filter((migration) => migration.version > version);
  if (due.length === 0) return changes;
  return changes.map((change) => {
    const migrated = due.reduce((old, migration) => migrateChange(old, migration, wholeSettings), change);
    return migrated === change ? change : v.parse(changesSchema, [migrated])[0];
  });
}

/** A document takes the same path as the log does, as the changes that would make it. */
export function migrateDocument(
  version: number,
  document: RoomDocument,
  migrations = MIGRATIONS,
): RoomDocument {
  if (migrations.every((migration) => migration.version <= version)) return document;
  const { settings, ...collections } = document;
  const puts = Object.entries(collections).flatMap(([collection, records]) =>
    Object.entries(records).map(([id, value]) => ({ type: 'put', collection, id, value }) as Change),
  );
  const changes: Change[] = [{ type: 'settings', fields: settings }, ...puts];
  return applyChanges(
    createDocument(''),
    migrateChanges(version, changes, { migrations, wholeSettings: true }),
  );
}
