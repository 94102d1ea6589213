import type { Kysely } from 'kysely';
import { failed } from './failure.ts';
import type { Tables } from './tables.ts';

/** For each accumulating layer, the list of the parts that have been acknowledged and are not yet in it. */
export class Journal {
  readonly #sql: Kysely<Tables>;

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  list(): Promise<{ room: string; layer: string }[]> {
    return this.#sql.selectFrom('journal').select(['room', 'layer']).execute();
  }

  async read<Stream>(room: string, layer: string): Promise<Stream | undefined> {
    const query = this.#sql
      .selectFrom('journal')
      .select('stream')
      .where('room', '=', room)
      .where('layer', '=', layer);
    const row = await query.executeTakeFirst().catch(failed);
    return row && JSON.parse(row.stream);
  }

  async write(room: string, layer: string, stream: object): Promise<void> {
    await this.#sql
      .insertInto('journal')
      .values({ room, layer, stream: JSON.stringify(stream) })
      .onConflict((conflict) =>
        conflict.columns(['room', 'layer']).doUpdateSet(({ ref }) => ({ stream: ref('excluded.stream') })),
      )
      .execute()
      .catch(failed);
  }

  async remove(room: string, layer: string): Promise<void> {
    await this.#sql
      .deleteFrom('journal')
      .where('room', '=', room)
      .where('layer', '=', layer)
      .execute()
      .catch(failed);
  }
}
