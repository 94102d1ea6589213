import type { Kysely, Selectable, SelectQueryBuilder } from 'kysely';
import { BallroomError, type Problem } from '#shared/protocol/errors';
import type { LinkName } from '#shared/protocol/rooms';
import type { Change } from '#shared/room/document';
import { DOCUMENT_VERSION, migrateChanges } from '#shared/room/migrations';
import { COUNTED_LOG_BYTES, ROW_BYTES, type Tables } from './tables.ts';
import { upgrade } from './versions.ts';

/** How many times each of a room's links has been replaced. */
export type Generations = Record<LinkName, number>;

export const FIRST_GENERATIONS: Generations = { owner: 0, edit: 0, comment: 0, view: 0, pictures: 0 };

/** A stored room may be older than a kind of link. */
export function parseGenerations(text: string): Generations {
  return { ...FIRST_GENERATIONS, ...JSON.parse(text) };
}

export interface RoomHead {
  seq: number;
  generations: Generations;
  logBytes: number;
}

/** An edit that changed the document. */
export interface Entry {
  seq: number;
  /** Null for the server's own edits. */
  client: string | null;
  n: number;
  at: number;
  changes: Change[];
  /** The blobs that the document named before this edit and not after. */
  released: string[];
}

/** What became of a client's edits, which it needs to know when it comes back. */
export interface Receipt {
  /** The number of its last edit. */
  n: number;
  /** The latest ones, each with the room's `seq` at the time. */
  rejections: (Problem & { n: number; seq: number })[];
}

export interface Snapshot {
  seq: number;
  state: string;
}

/** Trying again would not help, so damage must not pass for a storage outage. */
export function unlessDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (cause instanceof BallroomError) throw cause;
    throw new BallroomError('corrupt', "The room's log is damaged. Restore a backup, or delete the room.", {
      cause,
    });
  }
}

function toEntry({ seq, client, n, at, version, changes, released }: Selectable<Tables['entries']>): Entry {
  const parsed = {
    changes: upgrade(version, JSON.parse(changes), migrateChanges),
    released: JSON.parse(released ?? '[]'),
  };
  return { seq, client, n, at, ...parsed };
}

export function logBytesOf(values: readonly unknown[]): number {
  return values.reduce<number>((sum, value) => sum + ROW_BYTES + Buffer.byteLength(JSON.stringify(value)), 0);
}

/** The queries on one room, inside a transaction or outside. */
export class RoomLog {
  readonly #sql: Kysely<Tables>;
  readonly #room: string;
  readonly #row: { lock: boolean; isDeleted: boolean };

  constructor(sql: Kysely<Tables>, room: string, row: { lock: boolean; isDeleted: boolean }) {
    this.#sql = sql;
    this.#room = room;
    this.#row = row;
  }

  /** Undefined when there is no such room. In a transaction it locks the room's row. */
  async head(): Promise<RoomHead | undefined> {
    if (this.#row.isDeleted) return undefined;
    const row = await this.#sql
      .selectFrom('rooms')
      .select(['seq', 'generations', 'log_bytes'])
      .where('id', '=', this.#room)
      .where('deleted_at', 'is', null)
      .$if(this.#row.lock, (query) => query.forUpdate())
      .executeTakeFirst();
    return row && { seq: row.seq, generations: parseGenerations(row.generations), logBytes: row.log_bytes };
  }

  snapshot(): Promise<Snapshot | undefined> {
    return this.#sql
      .selectFrom('snapshots')
      .select(['seq', 'state'])
      .where('room', '=', this.#room)
      .executeTakeFirst();
  }

  async entriesAfter(seq: number): Promise<Entry[]> {
    const rows = await this.#entries().where('seq', '>', seq).selectAll().orderBy('seq').execute();
    return unlessDamaged(() => rows.map(toEntry));
  }

  async releasedSince(time: number): Promise<string[]> {
    const query = this.#entries().where('at', '>=', time).where('released', 'is not', null);
    return (await query.select('released').execute()).flatMap(({ released }) => JSON.parse(released ?? '[]'));
  }

  /** A client that has made no edit is absent. */
  async receipts(clients: readonly string[]): Promise<Map<string, Receipt>> {
    if (clients.length === 0) return new Map();
    const query = this.#sql.selectFrom('clients').selectAll().where('room', '=', this.#room);
    const rows = await query.where('id', 'in', clients).execute();
    return new Map(rows.map(({ id, n, rejections }) => [id, { n, rejections: JSON.parse(rejections) }]));
  }

  /** `before` holds the stored receipts of the same clients. */
  async saveReceipts(
    receipts: ReadonlyMap<string, Receipt>,
    before: ReadonlyMap<string, Receipt>,
  ): Promise<void> {
    const changed = [...receipts].filter(([id, receipt]) => receipt !== before.get(id));
    if (changed.length === 0) return;
    await this.#sql
      .insertInto('clients')
      .values(
        changed.map(([id, { n, rejections }]) => ({
          room: this.#room,
          id,
          n,
          rejections: JSON.stringify(rejections),
        })),
      )
      .onConflict((conflict) =>
        conflict
          .columns(['room', 'id'])
          .doUpdateSet(({ ref }) => ({ n: ref('excluded.n'), rejections: ref('excluded.rejections') })),
      )
      .execute();
    const [now, then] = [receipts, before].map((all) =>
      logBytesOf([...all.values()].map(({ rejections }) => rejections)),
    );
    if (now !== then) await this.#updateRow({}, now - then);
  }

  async append(entries: readonly Entry[], name: string): Promise<void> {
    const rows = entries.map(({ changes, released, ...entry }) => ({
      room: this.#room,
      ...entry,
      version: DOCUMENT_VERSION,
      changes: JSON.stringify(changes),
      released: released.length > 0 ? JSON.stringify(released) : null,
    }));
    await this.#sql.insertInto('entries').values(rows).execute();
    const { seq, at } = entries[entries.length - 1];
    const growth = logBytesOf(entries.map(({ changes }) => changes));
    await this.#updateRow({ seq, updated_at: at, name: JSON.stringify(name) }, growth);
  }

  async saveSnapshot(snapshot: Snapshot): Promise<void> {
    await this.#sql.updateTable('snapshots').set(snapshot).where('room', '=', this.#room).execute();
  }

  saveGenerations(generations: Generations): Promise<void> {
    return this.#updateRow({ generations: JSON.stringify(generations) });
  }

  /** Forgets the entries that are older than `time` and that the snapshot holds. */
  async prune(time: number): Promise<void> {
    const snapshotSeq = this.#sql.selectFrom('snapshots').select('seq').where('room', '=', this.#room);
    const entries = this.#sql.deleteFrom('entries').where('room', '=', this.#room);
    await entries.where('at', '<', time).where('seq', '<=', snapshotSeq).execute();
    await this.#sql
      .updateTable('rooms')
      .set({ log_bytes: COUNTED_LOG_BYTES })
      .where('id', '=', this.#room)
      .execute();
  }

  async #updateRow(fields: Partial<Tables['rooms']>, growth = 0): Promise<void> {
    await this.#sql
      .updateTable('rooms')
      .set((row) => ({ ...fields, log_bytes: row('log_bytes', '+', growth) }))
      .where('id', '=', this.#room)
      .execute();
  }

  #entries(): SelectQueryBuilder<Tables, 'entries', object> {
    return this.#sql.selectFrom('entries').where('room', '=', this.#room);
  }
}
