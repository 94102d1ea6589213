import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import pLimit from 'p-limit';
import { isDiskFull } from '../storage-failure.ts';
import type { DatabaseFile } from './database.ts';
import type { Tables } from './tables.ts';

/** Rows removed at a time: few enough to hold nobody up, and for the reserve of a full disk. */
const BATCH = 500;

/** Deleting a room takes one small write, or none. Its rows go afterwards. */
export class Deletions {
  readonly #sql: Kysely<Tables>;
  readonly #file: DatabaseFile | undefined;
  readonly #oneAtATime = pLimit(1);

  constructor(sql: Kysely<Tables>, file: DatabaseFile | undefined) {
    this.#sql = sql;
    this.#file = file;
  }

  /** Whether the room is deleted, though its row does not say so yet. */
  isUnrecorded(room: string): boolean {
    return this.#file?.tombstones.rooms.has(room) ?? false;
  }

  /** Once this resolves, the room is gone for good. */
  async mark(room: string): Promise<void> {
    await this.#record(room).catch((error) => {
      if (!this.#file || !isDiskFull(error)) throw error;
      this.#file.spendReserve();
      this.#file.tombstones.add(room);
    });
  }

  /** Frees all that deleted rooms take in the database, but for the row that stays until their blobs are gone. */
  finish(): Promise<void> {
    return this.#oneAtATime(async () => {
      const erase = async (): Promise<void> => {
        for (const room of this.#file?.tombstones.rooms ?? []) {
          await this.#record(room);
          this.#file?.tombstones.remove(room);
        }
        const deleted = this.#sql.selectFrom('rooms').select('id').where('deleted_at', 'is not', null);
        const unfinished = this.#sql.selectFrom('snapshots').select('room').where('room', 'in', deleted);
        for (const { room } of await unfinished.execute()) await this.#erase(room);
      };
      await erase().catch(async (error) => {
        if (!isDiskFull(error)) throw error;
        await this.#withFile((file) => file.spendReserve());
        await erase();
      });
      await this.#withFile((file) => file.prepare());
    });
  }

  async #record(room: string): Promise<void> {
    const row = { deleted_at: Date.now(), name: '""', source: null };
    await this.#sql.updateTable('rooms').set(row).where('id', '=', room).execute();
  }

  /** The snapshot goes last, as the sign that there is more to remove. */
  async #erase(room: string): Promise<void> {
    await this.#removeRows(room, 'entries', 'seq');
    await this.#removeRows(room, 'clients', 'id');
    await this.#removeRows(room, 'journal', 'layer');
    await this.#removeRows(room, 'snapshots', 'seq');
  }

  async #removeRows(
    room: string,
    table: Exclude<keyof Tables, 'rooms' | 'secrets'>,
    key: 'seq' | 'id' | 'layer',
  ): Promise<void> {
    const some = this.#sql.selectFrom(table).select(key).where('room', '=', room).limit(BATCH);
    const removal = this.#sql.deleteFrom(table).where('room', '=', room).where(key, 'in', some);
    while ((await removal.executeTakeFirstOrThrow()).numDeletedRows > 0) {
      while (await this.#withFile((file) => file.shrink())) await nextTurn();
    }
  }

  /** Holding the connection keeps transactions out. */
  async #withFile<Result>(work: (file: DatabaseFile) => Result): Promise<Result | undefined> {
    const file = this.#file;
    return file && this.#sql.connection().execute(async () => work(file));
  }
}
