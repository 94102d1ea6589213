import { isDamage } from '../blobs/damage.ts';
import { pack } from '../blobs/packing.ts';
import { FairQueue } from '../jobs/fair-queue.ts';
import { type SnapshotOptions, withSnapshot } from '../live/snapshot.ts';
import type { ServerContext } from '../rooms/context.ts';
import { archiveOf } from './write-archive.ts';

/** Each holds one blob and the list of its room's. Those that wait hold nothing. */
const EXPORTS_AT_ONCE = 16;

/** One node's exports of whole rooms. */
export class Exporter {
  readonly #context: ServerContext;
  readonly #queue = new FairQueue(EXPORTS_AT_ONCE);

  constructor(context: ServerContext) {
    this.#context = context;
  }

  /** Waits for the room's turn, which lasts until `send` has taken the file's bytes. */
  export(
    room: string,
    options: SnapshotOptions & { signal: AbortSignal },
    send: (bytes: AsyncIterable<Uint8Array>) => Promise<void>,
  ): Promise<void> {
    const { blobs } = this.#context;
    return this.#queue.run(room, options.signal, () =>
      withSnapshot(this.#context, room, options, async (document, readBlob) => {
        // The chunks of a live frame are not among the room's blobs.
        const readPacked = (hash: string): Promise<Buffer> =>
          blobs.readPacked(room, hash).catch(async (error) => {
            if (!isDamage(error)) throw error;
            return pack(hash, await readBlob(hash));
          });
        await send(await archiveOf(document, readPacked));
      }),
    );
  }
}
