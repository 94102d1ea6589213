import type { Kysely, Selectable, SelectQueryBuilder } from 'kysely';
import type { Problem } from '#shared/protocol/errors';
import type { LinkName } from '#shared/protocol/rooms';
import type { Change } from '#shared/room/document';
import { DOCUMENT_VERSION, migrateChanges } from '#shared/room/migrations';
import type { Tables } from './tables.ts';
import { upgrade } from './versions.ts';

/** Postgres refuses to compare its integers with a larger number, which a client may send. */
const LARGEST_INTEGER = 2 ** 31 - 1;

/** How many times each of a room's links has been replaced. */
export type Generations = Record<LinkName, number>;

export interface RoomHead {
  seq: number;
  generations: Generations;
}

/** One edit in a room's log. */
export interface Entry {
  seq: number;
  /** Null for the server's own edits. */
  client: string | null;
  n: number;
  at: number;
  changes: Change[];
  rejection: Problem | null;
  /** The blobs that the document named before this edit and not after. */
  released: string[];
}

export interface Snapshot {
  seq: number;
  state: string;
}

function toEntry(row: Selectable<Tables['entries']>): Entry {
  const { seq, client, n, at, version, changes, rejection, released } = row;
  const parsed = {
    changes: upgrade(version, JSON.parse(changes), migrateChanges),
    rejection: JSON.parse(rejection ?? 'null'),
    released: JSON.parse(released ?? '[]'),
  };
  return { seq, client, n, at, ...parsed };
}

/** The queries on one room, inside a transaction or outside. */
export class RoomLog {
  readonly #sql: Kysely<Tables>;
  readonly #room: string;
  readonly #lockRow: boolean;

  constructor(sql: Kysely<Tables>, room: string, lockRow: boolean) {
    this.#sql = sql;
    this.#room = room;
    this.#lockRow = lockRow;
  }

  /** Undefined when there is no such room. In a transaction it locks the room's row. */
  async head(): Promise<RoomHead | undefined> {
    const row = await this.#sql
      .selectFrom('rooms')
      .select(['seq', 'generations'])
      .where('id', '=', this.#room)
      .where('deleted_at', 'is', null)
      .$if(this.#lockRow, (query) => query.forUpdate())
      .executeTakeFirst();
    return row && { seq: row.seq, generations: JSON.parse(row.generations) };
  }

  snapshot(): Promise<Snapshot | undefined> {
    return this.#sql
      .selectFrom('snapshots')
      .select(['seq', 'state'])
      .where('room', '=', this.#room)
      .executeTakeFirst();
  }

  async entriesAfter(seq: number): Promise<Entry[]> {
    return (await this.#entries().where('seq', '>', seq).selectAll().orderBy('seq').execute()).map(toEntry);
  }

  async rejectionsAfter(seq: number, client: string): Promise<(Problem & { n: number })[]> {
    const rows = await this.#entries()
      .where('seq', '>', Math.min(seq, LARGEST_INTEGER))
      .where('client', '=', client)
      .where('rejection', 'is not', null)
      .select(['n', 'rejection'])
      .execute();
    return rows.map(({ n, rejection }) => ({ n, ...JSON.parse(rejection ?? '') }));
  }

  async releasedSince(time: number): Promise<string[]> {
    const query = this.#entries().where('at', '>=', time).where('released', 'is not', null);
    return (await query.select('released').execute()).flatMap(({ released }) => JSON.parse(released ?? '[]'));
  }

  /** The number of each client's last edit; a client with none is absent. */
  async lastNumbers(clients: readonly string[]): Promise<Map<string, number>> {
    if (clients.length === 0) return new Map();
    const query = this.#sql.selectFrom('clients').select(['id', 'n']).where('room', '=', this.#room);
    return new Map((await query.where('id', 'in', clients).execute()).map(({ id, n }) => [id, n]));
  }

  async append(entries: readonly Entry[], name: string): Promise<void> {
    const room = this.#room;
    const rows = entries.map(({ changes, rejection, released, ...entry }) => ({
      room,
      ...entry,
      version: DOCUMENT_VERSION,
      changes: JSON.stringify(changes),
      rejection: rejection && JSON.stringify(rejection),
      released: released.length > 0 ? JSON.stringify(released) : null,
    }));
    await this.#sql.insertInto('entries').values(rows).execute();
    const { seq, at } = entries[entries.length - 1];
    const head = { seq, updated_at: at, name: JSON.stringify(name) };
    await this.#sql.updateTable('rooms').set(head).where('id', '=', room).execute();
    const numbers = new Map(entries.flatMap(({ client, n }) => (client ? [[client, n]] : [])));
    if (numbers.size === 0) return;
    await this.#sql
      .insertInto('clients')
      .values([...numbers].map(([id, n]) => ({ room, id, n })))
      .onConflict((conflict) =>
        conflict.columns(['room', 'id']).doUpdateSet(({ ref }) => ({ n: ref('excluded.n') })),
      )
      .execute();
  }

  async saveSnapshot(snapshot: Snapshot): Promise<void> {
    await this.#sql.updateTable('snapshots').set(snapshot).where('room', '=', this.#room).execute();
  }

  async saveGenerations(generations: Generations): Promise<void> {
    const row = { generations: JSON.stringify(generations) };
    await this.#sql.updateTable('rooms').set(row).where('id', '=', this.#room).execute();
  }

  /** Forgets the entries that are older than `time` and that the snapshot holds. */
  async prune(time: number): Promise<void> {
    const snapshotSeq = this.#sql.selectFrom('snapshots').select('seq').where('room', '=', this.#room);
    const entries = this.#sql.deleteFrom('entries').where('room', '=', this.#room);
    await entries.where('at', '<', time).where('seq', '<=', snapshotSeq).execute();
  }

  /** Removes all but the room's row, which stays until its blobs are gone. */
  async erase(): Promise<void> {
    const row = { deleted_at: Date.now(), name: '""', source: null };
    await this.#sql.updateTable('rooms').set(row).where('id', '=', this.#room).execute();
    for (const table of ['snapshots', 'entries', 'clients', 'journal'] as const) {
      await this.#sql.deleteFrom(table).where('room', '=', this.#room).execute();
    }
  }

  #entries(): SelectQueryBuilder<Tables, 'entries', object> {
    return this.#sql.selectFrom('entries').where('room', '=', this.#room);
  }
}
