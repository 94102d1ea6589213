import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  PostgresAdapter,
  PostgresDialect,
  PostgresDriver,
} from 'kysely';
import pg from 'pg';
import type { Database } from './database.ts';

const CONNECTIONS = 10;
const CONNECT_TIME = 5000;
/** A node that freezes, or is cut off, in mid-transaction holds its room's row for no longer than this. */
const IDLE_TRANSACTION_TIME = 5000;
/** A connection in use for this long leads nowhere, and TCP would take many minutes to say so. */
const TURN_TIME = 20_000;
/** Any number that other programs are unlikely to lock. */
const MIGRATION_LOCK = 7420_7420;

function ignore(): void {}

function createPool(url: string): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'ballroom',
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_TIME,
  });
  const watchdogs = new WeakMap<pg.PoolClient, NodeJS.Timeout>();
  pool.on('acquire', (client) => watchdogs.set(client, setTimeout(() => client.end(), TURN_TIME).unref()));
  pool.on('release', (_error, client) => clearTimeout(watchdogs.get(client)));
  // A lost connection fails its query and leaves the pool. Unheard, the event would also end the process.
  pool.on('connect', (client) => client.on('error', ignore)).on('error', ignore);
  return pool;
}

/** PgBouncer refuses the time limit as a start-up parameter, and lends a session for one transaction only. */
class TimedDriver extends PostgresDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    const limit = `set local idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_TIME}`;
    await connection.executeQuery(CompiledQuery.raw(`begin; ${limit}`));
  }
}

/** Kysely's lock belongs to a session, so behind PgBouncer it would never be released. `beginMigration` has another. */
class UnlockedAdapter extends PostgresAdapter {
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

function createDialect(pool: pg.Pool): Dialect {
  return Object.assign(new PostgresDialect({ pool }), {
    createDriver: () => new TimedDriver({ pool }),
    createAdapter: () => new UnlockedAdapter(),
  });
}

export async function openPostgres(url: string): Promise<Database> {
  const pool = createPool(url);
  try {
    const [{ server_encoding: encoding }] = (await pool.query('show server_encoding')).rows;
    if (encoding !== 'UTF8') throw new Error(`its encoding is ${encoding}, and Ballroom needs UTF8`);
  } catch (error) {
    await pool.end();
    throw error;
  }
  return {
    dialect: createDialect(pool),
    locksRows: true,
    beginMigration: `begin; select pg_advisory_xact_lock(${MIGRATION_LOCK})`,
  };
}
