import type { Kysely } from 'kysely';
import { Recent } from '#shared/data/recent';
import type { Tables } from './tables.ts';

/** A script may compute for hours between two frames, without a turn of its event loop. */
const LIFETIME = 24 * 3_600_000;
const RENEWAL_INTERVAL = 60_000;

/** The draft of every upload that names none. */
export const UNNAMED_DRAFT = '';

/** Who is writing blobs that no record names yet. While a room has an open draft, its unnamed blobs stay. */
export class Drafts {
  readonly #sql: Kysely<Tables>;
  readonly #lately = new Recent<string, Promise<unknown>>(10_000, RENEWAL_INTERVAL);

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  /** Opens the draft, or keeps it open for another day. */
  async renew(room: string, id: string): Promise<void> {
    const renewed_at = Date.now();
    await this.#lately.load(`${room}/${id}`, () =>
      this.#sql
        .insertInto('drafts')
        .values({ room, id, renewed_at })
        .onConflict((conflict) => conflict.columns(['room', 'id']).doUpdateSet({ renewed_at }))
        .execute(),
    );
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
