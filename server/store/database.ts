import type { Dialect } from 'kysely';

/** What differs between databases. The queries are the same for all. */
export interface Database {
  dialect: Dialect;
  /** False where transactions take turns anyway. */
  locksRows: boolean;
  /** Called once the data is known to be of a version that may be written. */
  prepare?(): void;
  /** Writes a consistent copy to a new file. Called between transactions. */
  copyTo?(path: string): void;
}
