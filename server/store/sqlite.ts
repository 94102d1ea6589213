import { closeSync, existsSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import type Sqlite from 'libsql';
import { Recent } from '#shared/data/recent';
import { BallroomError } from '#shared/protocol/errors';
import { isDiskFull } from '../storage-failure.ts';
import type { Database } from './database.ts';
import { fillReserve, openTombstones, spendReserve } from './full-disk.ts';

/** Each step of shrinking writes up to this many pages, which the reserve has room for. */
const SHRINK_PAGES = 500;
/** What `PRAGMA auto_vacuum` says of a database that can shrink. */
const INCREMENTAL = 2;

/** It is native code, so it is loaded only by the commands that keep rooms. */
function loadDriver(): typeof Sqlite {
  try {
    return createRequire(import.meta.url)('libsql');
  } catch (cause) {
    const { platform, arch } = process;
    const remedy =
      platform === 'win32' && arch === 'arm64'
        ? 'Install the x64 build of Node, which Windows on ARM also runs, and then install Ballroom again.'
        : 'Install Ballroom again on this machine, with its optional dependencies.';
    const message = `The SQLite library, libsql, has no build here for ${platform} on ${arch}. ${remedy}`;
    throw new BallroomError('unavailable', message, { cause });
  }
}

function unlessDiskFull(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
}

/** Opens a database that no other process can open until it is closed. */
export function lockFile(path: string): Sqlite.Database {
  const Driver = loadDriver();
  // SQLite gives its side files the mode of this one, which holds the key to every link.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const sqlite = new Driver(path);
  try {
    // Keeps other processes out, and lets the write-ahead log work on a network file system.
    sqlite.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    return sqlite;
  } catch (cause) {
    sqlite.close();
    if ((cause as { code?: string }).code === 'SQLITE_BUSY') {
      const message = `Another Ballroom is using ${path}. Stop it, or choose another data directory.`;
      throw new BallroomError('data-in-use', message, { cause });
    }
    throw new BallroomError('corrupt', `${path} cannot be opened: ${(cause as Error).message}.`, { cause });
  }
}

export function openSqlite(path: string): Database {
  const sqlite = lockFile(path);
  const directory = dirname(path);
  const setting = (name: string): unknown =>
    (sqlite.prepare(`PRAGMA ${name}`).raw().all() as unknown[][])[0][0];
  let prepared = false;
  // libsql frees a statement only when it is collected, so preparing one for each query piles them up.
  const statements = new Recent<string, SqliteStatement>(400);
  function prepare(text: string): SqliteStatement {
    const known = statements.get(text);
    if (known) return known;
    const statement = sqlite.prepare(text) as unknown as SqliteStatement;
    statements.set(text, statement);
    return statement;
  }
  const database: SqliteDatabase = {
    get inTransaction(): boolean {
      return sqlite.inTransaction;
    },
    prepare,
    close(): void {
      // For the same reason closing does not release the lock. Leaving exclusive mode, and then reading, does.
      try {
        if (sqlite.inTransaction) sqlite.exec('ROLLBACK');
        if (prepared) unlessDiskFull(() => sqlite.exec('PRAGMA journal_mode = DELETE'));
        sqlite.exec('PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master');
      } finally {
        sqlite.close();
      }
    },
  };
  return {
    dialect: new SqliteDialect({ database }),
    locksRows: false,
    beginMigration: 'begin',
    file: {
      tombstones: openTombstones(directory),
      prepare(): void {
        // Without space for these, reading works all the same, and so does writing once there is some.
        if (!prepared) {
          sqlite.exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON');
          if (setting('auto_vacuum') !== INCREMENTAL)
            unlessDiskFull(() => sqlite.exec('PRAGMA auto_vacuum = INCREMENTAL; VACUUM'));
        }
        prepared = true;
        unlessDiskFull(() => sqlite.exec('PRAGMA journal_mode = WAL'));
        unlessDiskFull(() => fillReserve(directory));
      },
      spendReserve(): void {
        spendReserve(directory);
        unlessDiskFull(() => sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)'));
      },
      shrink(): boolean {
        sqlite.exec(`PRAGMA incremental_vacuum(${SHRINK_PAGES}); PRAGMA wal_checkpoint(TRUNCATE)`);
        return setting('auto_vacuum') === INCREMENTAL && setting('freelist_count') !== 0;
      },
      copyTo(target): void {
        sqlite.prepare('VACUUM INTO ?').run([target]);
      },
    },
  };
}
