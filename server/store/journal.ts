import type { Kysely } from 'kysely';
import { failed } from '../storage-failure.ts';
import type { Tables } from './tables.ts';

/** What each live layer has been sent and has acknowledged, as far as that must outlive the server. */
export class Journal {
  readonly #sql: Kysely<Tables>;

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  list(): Promise<{ room: string; layer: string }[]> {
    return this.#sql.selectFrom('journal').select(['room', 'layer']).execute();
  }

  /** The blobs that a room's live layers need and its document does not name yet. */
  async blobsOf(room: string): Promise<{ parts: string[]; manifests: string[] }> {
    const query = this.#sql.selectFrom('journal').select('stream').where('room', '=', room);
    const streams = (await query.execute().catch(failed)).map(
      ({ stream }): { entries: { hash?: string }[]; manifests?: string[] } => JSON.parse(stream),
    );
    return {
      parts: streams.flatMap(({ entries }) => entries.flatMap(({ hash }) => hash ?? [])),
      // A manifest that stands alone is the layer's own, and goes with it.
      manifests: streams.flatMap(({ manifests = [] }) => (manifests.length > 1 ? manifests : [])),
    };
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
