import type { Dialect } from 'kysely';

/** What differs between databases. The queries are the same for all. */
export interface Database {
  dialect: Dialect;
  /** False where transactions take turns anyway. */
  locksRows: boolean;
  /** The SQL that begins a transaction in which no other node migrates. */
  beginMigration: string;
  /** For a database whose files this process keeps. */
  file?: DatabaseFile;
}

/** Each is called between transactions. */
export interface DatabaseFile {
  /** Sets it up for writing, as far as there is space. Called once its version is known to be one that may be written. */
  prepare(): void;
  /** Frees the space that is set aside for a full disk, until the next `prepare`. */
  spendReserve(): void;
  /** Gives some of the space of deleted rows back to the file system, and says whether there is more. */
  shrink(): boolean;
  /** Writes a consistent copy to a new file. */
  copyTo(path: string): void;
  /** The ids of rooms that were deleted while the database could not record it. */
  tombstones: Tombstones;
}

export interface Tombstones {
  readonly rooms: ReadonlySet<string>;
  add(room: string): void;
  remove(room: string): void;
}
