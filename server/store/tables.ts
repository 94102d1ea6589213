import { type Kysely, type Migration, sql } from 'kysely';

/**
 * Text from users is stored as JSON, whose escapes get NUL and lone surrogates past Postgres.
 * Times are milliseconds in doubles, which both databases give back as numbers.
 */
export interface Tables {
  secrets: { name: string; value: string };
  rooms: {
    id: string;
    name: string;
    source: string | null;
    generations: string;
    seq: number;
    created_at: number;
    updated_at: number;
    collected_at: number;
    /** About what its entries and clients take on disk. */
    log_bytes: number;
    /** The row outlives the room until its blobs are gone. */
    deleted_at: number | null;
  };
  snapshots: { room: string; seq: number; state: string };
  entries: {
    room: string;
    seq: number;
    client: string | null;
    n: number;
    at: number;
    /** Of the document, when the changes were written. */
    version: number;
    changes: string;
    released: string | null;
  };
  clients: { room: string; id: string; n: number; rejections: string };
  drafts: { room: string; id: string; renewed_at: number };
  journal: { room: string; layer: string; stream: string };
}

/** What a row of the log takes beside its JSON, with its index. */
export const ROW_BYTES = 150;

/** Counts afresh the `log_bytes` of the room that a statement updates. */
export const COUNTED_LOG_BYTES = sql<number>`
  (select coalesce(sum(${sql.lit(ROW_BYTES)} + octet_length(changes)), 0) from entries where room = rooms.id) +
  (select coalesce(sum(${sql.lit(ROW_BYTES)} + octet_length(rejections)), 0) from clients where room = rooms.id)`;

async function createTables({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('secrets')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('rooms')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('source', 'text')
    .addColumn('generations', 'text', (column) => column.notNull())
    .addColumn('seq', 'integer', (column) => column.notNull())
    .addColumn('created_at', 'double precision', (column) => column.notNull())
    .addColumn('updated_at', 'double precision', (column) => column.notNull())
    .addColumn('collected_at', 'double precision', (column) => column.notNull())
    .addColumn('deleted_at', 'double precision')
    .execute();
  await schema.createIndex('rooms_by_source').on('rooms').column('source').execute();
  await schema
    .createTable('snapshots')
    .addColumn('room', 'text', (column) => column.primaryKey())
    .addColumn('seq', 'integer', (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('entries')
    .addColumn('room', 'text', (column) => column.notNull())
    .addColumn('seq', 'integer', (column) => column.notNull())
    .addColumn('client', 'text')
    .addColumn('n', 'integer', (column) => column.notNull())
    .addColumn('at', 'double precision', (column) => column.notNull())
    .addColumn('changes', 'text', (column) => column.notNull())
    .addColumn('rejection', 'text')
    .addColumn('released', 'text')
    .addPrimaryKeyConstraint('entries_key', ['room', 'seq'])
    .execute();
  await schema
    .createTable('clients')
    .addColumn('room', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('n', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('clients_key', ['room', 'id'])
    .execute();
}

async function createJournal({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('journal')
    .addColumn('room', 'text', (column) => column.notNull())
    .addColumn('layer', 'text', (column) => column.notNull())
    .addColumn('stream', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('journal_key', ['room', 'layer'])
    .execute();
}

async function addVersions(database: Kysely<Tables>): Promise<void> {
  const { schema } = database;
  await schema
    .alterTable('clients')
    .addColumn('rejections', 'text', (column) => column.notNull().defaultTo('[]'))
    .execute();
  await schema
    .alterTable('rooms')
    .addColumn('log_bytes', 'double precision', (column) => column.notNull().defaultTo(0))
    .execute();
  await database.updateTable('rooms').set({ log_bytes: COUNTED_LOG_BYTES }).execute();
  await schema
    .alterTable('entries')
    .addColumn('version', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  await schema
    .createTable('drafts')
    .addColumn('room', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('renewed_at', 'double precision', (column) => column.notNull())
    .addPrimaryKeyConstraint('drafts_key', ['room', 'id'])
    .execute();
}

/** Run in the order of their names, forward only. One that has been released never changes. */
export const MIGRATIONS: Record<string, Migration> = {
  '0001-tables': { up: createTables },
  '0002-journal': { up: createJournal },
  '0003-versions': { up: addVersions },
};
