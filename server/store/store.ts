import { createHash, randomBytes } from 'node:crypto';
import { CompiledQuery, Kysely, Migrator } from 'kysely';
import { BallroomError } from '#shared/protocol/errors';
import { failed, isDiskFull, storageFailure } from '../storage-failure.ts';
import type { Database } from './database.ts';
import { Deletions } from './deletions.ts';
import { Drafts } from './drafts.ts';
import { Journal } from './journal.ts';
import { FIRST_GENERATIONS, parseGenerations, type RoomHead, RoomLog } from './room-log.ts';
import { MIGRATIONS, type Tables } from './tables.ts';

export interface StoredRoom extends RoomHead {
  id: string;
  name: string;
  createdAt: number;
  updatedAt: number;
}

function digest(source: string): string {
  return createHash('sha256').update(source).digest('hex');
}

async function migrate(sql: Kysely<Tables>, database: Database): Promise<void> {
  const tables = await sql.introspection.getTables({ withInternalKyselyTables: true });
  if (tables.some(({ name }) => name === 'kysely_migration')) {
    const history = sql.withTables<{ kysely_migration: { name: string } }>().selectFrom('kysely_migration');
    if ((await history.select('name').execute()).some(({ name }) => !(name in MIGRATIONS))) {
      const message =
        'The database was written by a newer Ballroom, and has been left as it is. Upgrade Ballroom.';
      throw new BallroomError('newer-data', message);
    }
  }
  database.file?.prepare();
  // All in one transaction, so that a crash leaves no half of the tables. Closing rolls back one that failed.
  await sql.connection().execute(async (db) => {
    await db.executeQuery(CompiledQuery.raw(database.beginMigration));
    const provider = { getMigrations: async () => MIGRATIONS };
    const { error } = await new Migrator({ db, provider, disableTransactions: true }).migrateToLatest();
    if (error) throw error;
    await db.executeQuery(CompiledQuery.raw('commit'));
  });
}

async function agreeOn(sql: Kysely<Tables>, name: string, value: string): Promise<string> {
  await sql
    .insertInto('secrets')
    .values({ name, value })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return (await sql.selectFrom('secrets').select('value').where('name', '=', name).executeTakeFirstOrThrow())
    .value;
}

/** Rooms and their logs, on any `Database`. */
export class Store {
  /** Every secret is derived from it. */
  readonly key: string;
  readonly journal: Journal;
  readonly drafts: Drafts;
  readonly deletions: Deletions;
  readonly #sql: Kysely<Tables>;
  readonly #database: Database;

  private constructor(sql: Kysely<Tables>, database: Database, key: string) {
    this.#sql = sql;
    this.#database = database;
    this.key = key;
    this.journal = new Journal(sql);
    this.drafts = new Drafts(sql);
    this.deletions = new Deletions(sql, database.file);
  }

  static async open(database: Database): Promise<Store> {
    const sql = new Kysely<Tables>({ dialect: database.dialect });
    try {
      await migrate(sql, database);
      return new Store(sql, database, await agreeOn(sql, 'links', randomBytes(32).toString('hex')));
    } catch (error) {
      await sql.destroy().catch(() => {});
      throw isDiskFull(error) ? storageFailure(error) : error;
    }
  }

  /** Offers a value for a name, and gives the first that any node offered. */
  agreeOn(name: string, value: string): Promise<string> {
    return agreeOn(this.#sql, name, value);
  }

  log(room: string): RoomLog {
    return new RoomLog(this.#sql, room, { lock: false, isDeleted: this.deletions.isUnrecorded(room) });
  }

  logBytes = async (room: string): Promise<number> =>
    (await this.log(room).head().catch(failed))?.logBytes ?? 0;

  /** Runs `work` with the room's row locked. What it wrote is durable once this resolves. */
  transact<Result>(
    room: string,
    work: (log: RoomLog, head: RoomHead | undefined) => Promise<Result>,
  ): Promise<Result> {
    return this.#sql.transaction().execute(async (transaction) => {
      const row = { lock: this.#database.locksRows, isDeleted: this.deletions.isUnrecorded(room) };
      const log = new RoomLog(transaction, room, row);
      return work(log, await log.head());
    });
  }

  /** For a small write that a full disk must not prevent: it is tried again with the space that is set aside. */
  urgently<Result>(write: () => Promise<Result>): Promise<Result> {
    return write().catch(async (error) => {
      if (!isDiskFull(error)) throw error;
      await this.#sql.connection().execute(async () => this.#database.file?.spendReserve());
      return write().finally(() =>
        this.#sql.connection().execute(async () => this.#database.file?.prepare()),
      );
    });
  }

  async createRoom(id: string, name: string, state: string, source?: string): Promise<StoredRoom> {
    const now = Date.now();
    await this.#sql.transaction().execute(async (transaction) => {
      const times = { created_at: now, updated_at: now, collected_at: now };
      const texts = { name: JSON.stringify(name), generations: JSON.stringify(FIRST_GENERATIONS) };
      const row = {
        id,
        seq: 0,
        log_bytes: 0,
        source: source === undefined ? null : digest(source),
        ...times,
        ...texts,
      };
      await transaction.insertInto('rooms').values(row).execute();
      await transaction.insertInto('snapshots').values({ room: id, seq: 0, state }).execute();
    });
    return { id, name, seq: 0, logBytes: 0, generations: FIRST_GENERATIONS, createdAt: now, updatedAt: now };
  }

  /** The last edited first. */
  async listRooms(source?: string): Promise<StoredRoom[]> {
    const rooms = this.#sql.selectFrom('rooms').selectAll().where('deleted_at', 'is', null);
    const wanted = source === undefined ? rooms : rooms.where('source', '=', digest(source));
    const rows = await wanted.orderBy('updated_at', 'desc').execute();
    return rows
      .filter(({ id }) => !this.deletions.isUnrecorded(id))
      .map((row) => ({
        id: row.id,
        name: JSON.parse(row.name),
        seq: row.seq,
        logBytes: row.log_bytes,
        generations: parseGenerations(row.generations),
        createdAt: row.created_at,
        updatedAt: row.updated_at,
      }));
  }

  /** Takes one room that has not been collected since `time`, so that no other node takes it too. */
  async claimForCollection(time: number): Promise<{ id: string; deletedAt: number | null } | undefined> {
    const due = this.#sql.selectFrom('rooms').select('id').where('collected_at', '<', time).limit(1);
    return this.#sql
      .updateTable('rooms')
      .set({ collected_at: Math.max(time, Date.now()) })
      .where('id', '=', due)
      .where('collected_at', '<', time)
      .returning(['id', 'deleted_at as deletedAt'])
      .executeTakeFirst();
  }

  async forgetDeletedRoom(id: string): Promise<void> {
    await this.deletions.finish();
    await this.#sql.deleteFrom('rooms').where('id', '=', id).where('deleted_at', 'is not', null).execute();
  }

  /** Throws unless the database takes a write. */
  async check(): Promise<void> {
    const value = randomBytes(8).toString('hex');
    await this.#sql
      .insertInto('secrets')
      .values({ name: 'check', value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute();
  }

  async copyTo(path: string): Promise<void> {
    const { file } = this.#database;
    if (!file) throw new BallroomError('not-found', "Back this database up with its own server's tools.");
    await this.#sql.connection().execute(async () => file.copyTo(path));
  }

  close(): Promise<void> {
    return this.#sql.destroy();
  }
}
