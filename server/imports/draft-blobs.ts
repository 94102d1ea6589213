import type { ReadBlob } from '#shared/data/dataset';
import { type Candidate, removeUnused } from '../rooms/collector.ts';
import type { ServerContext } from '../rooms/context.ts';
import { failed } from '../storage-failure.ts';
import { UNNAMED_DRAFT } from '../store/drafts.ts';

/** A room's blobs as one upload or import uses them. It remembers what it added, so that a failure can leave nothing. */
export class DraftBlobs {
  readonly #context: ServerContext;
  readonly #room: string;
  readonly #draft: string;
  readonly #startedAt = Date.now();
  /** Each with the time after which a write of it was someone else's. */
  readonly #added = new Map<string, number>();
  readonly #writing = new Set<Promise<unknown>>();

  constructor(context: ServerContext, room: string, draft = UNNAMED_DRAFT) {
    this.#context = context;
    this.#room = room;
    this.#draft = draft;
  }

  readBlob: ReadBlob = (hash) => this.#context.blobs.read(this.#room, hash);

  writeBlob = (bytes: Uint8Array): Promise<string> => {
    const writing = this.#write(bytes).finally(() => this.#writing.delete(writing));
    this.#writing.add(writing);
    return writing;
  };

  /**
   * Closes the draft, and removes what it `added` and its upload's `pieces`, unless a layer keeps them. Any other
   * open draft may need the very same blobs, and then they are left to the collector.
   */
  async discard({ added = false, pieces = [] as readonly string[] }): Promise<void> {
    await Promise.allSettled(this.#writing);
    await this.#context.store.drafts.close(this.#room, this.#draft).catch(failed);
    const candidates: Candidate[] = [
      ...(added ? [...this.#added] : []).map(([hash, writtenBefore]) => ({ hash, writtenBefore })),
      ...pieces.map((hash) => ({ hash, writtenBefore: this.#startedAt + 1 })),
    ];
    await removeUnused(this.#context, this.#room, candidates, { waitsFor: () => true });
  }

  async #write(bytes: Uint8Array): Promise<string> {
    const { store, blobs } = this.#context;
    await store.drafts.renew(this.#room, this.#draft).catch(failed);
    const { hash, isNew } = await blobs.write(this.#room, bytes);
    if (isNew || this.#added.has(hash)) this.#added.set(hash, Date.now() + 1);
    return hash;
  }
}
