import { closeSync, existsSync, openSync } from 'node:fs';
import { type SqliteDatabase, SqliteDialect, type SqliteStatement } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import { BallroomError } from '#shared/protocol/errors';
import type { Database } from './database.ts';

function lock(path: string): Sqlite.Database {
  // SQLite gives its side files the mode of this one, which holds the key to every link.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const sqlite = new Sqlite(path);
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
  const sqlite = lock(path);
  let prepared = false;
  // libsql frees a statement only when it is collected, so preparing one for each query piles them up.
  const statements = new LRUCache<string, SqliteStatement>({
    max: 400,
    memoMethod: (text) => sqlite.prepare(text) as unknown as SqliteStatement,
  });
  const database: SqliteDatabase = {
    get inTransaction(): boolean {
      return sqlite.inTransaction;
    },
    prepare: (text) => statements.memo(text),
    close(): void {
      // For the same reason closing does not release the lock. Leaving exclusive mode, and then reading, does.
      try {
        if (sqlite.inTransaction) sqlite.exec('ROLLBACK');
        if (prepared) sqlite.exec('PRAGMA journal_mode = DELETE');
        sqlite.exec('PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master');
      } finally {
        sqlite.close();
      }
    },
  };
  return {
    dialect: new SqliteDialect({ database }),
    locksRows: false,
    prepare(): void {
      sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
      prepared = true;
    },
    copyTo(target): void {
      sqlite.prepare('VACUUM INTO ?').run([target]);
    },
  };
}
