import type { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from './tables.ts';

/** A script may compute for hours between two frames, without a turn of its event loop. */
const LIFETIME = 24 * 3_600_000;
const RENEWAL_INTERVAL = 60_000;

/** The draft of every upload that names none. */
export const UNNAMED_DRAFT = '';

/** Who is writing blobs that no record names yet. While a room has an open draft, its unnamed blobs stay. */
export class Drafts {
  readonly #sql: Kysely<Tables>;
  readonly #lately = new LRUCache<string, number, { room: string; id: string }>({
    max: 10_000,
    ttl: RENEWAL_INTERVAL,
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _old, { context }) => {
      const renewed_at = Date.now();
      await this.#sql
        .insertInto('drafts')
        .values({ ...context, renewed_at })
        .onConflict((conflict) => conflict.columns(['room', 'id']).doUpdateSet({ renewed_at }))
        .execute();
      return renewed_at;
    },
  });

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  /** Opens the draft, or keeps it open for another day. */
  async renew(room: string, id: string): Promise<void> {
    await this.#lately.fetch(`${room}/${id}`, { context: { room, id } });
  }

  async close(room: string, id: string): Promise<void> {
    this.#lately.delete(`${room}/${id}`);
    await this.#sql.deleteFrom('drafts').where('room', '=', room).where('id', '=', id).execute();
  }

  async listOpen(room: string): Promise<string[]> {
    const open = this.#sql.selectFrom('drafts').where('renewed_at', '>', Date.now() - LIFETIME);
    return (await open.where('room', '=', room).select('id').execute()).map(({ id }) => id);
  }

  async forgetExpired(): Promise<void> {
    await this.#sql
      .deleteFrom('drafts')
      .where('renewed_at', '<=', Date.now() - LIFETIME)
      .execute();
  }
}
