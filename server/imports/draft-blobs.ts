import type { ReadBlob } from '#shared/data/dataset';
import { removeUnused } from '../rooms/collector.ts';
import type { ServerContext } from '../rooms/context.ts';

/** A room's blobs as one import uses them. It remembers what it added, so that a failure can leave nothing. */
export class DraftBlobs {
  readonly #context: ServerContext;
  readonly #room: string;
  readonly #startedAt = Date.now();
  /** Each with the time after which a write of it was someone else's. */
  readonly #added = new Map<string, number>();
  readonly #writing = new Set<Promise<unknown>>();

  constructor(context: ServerContext, room: string) {
    this.#context = context;
    this.#room = room;
  }

  readBlob: ReadBlob = (hash) => this.#context.blobs.read(this.#room, hash);

  writeBlob = async (bytes: Uint8Array): Promise<string> => {
    const writing = this.#context.blobs.write(this.#room, bytes);
    this.#writing.add(writing);
    const { hash, isNew } = await writing.finally(() => this.#writing.delete(writing));
    if (isNew || this.#added.has(hash)) this.#added.set(hash, Date.now() + 1);
    return hash;
  };

  /** Removes those of an upload's pieces that no layer keeps. */
  removePieces(pieces: readonly string[]): Promise<void> {
    const candidates = pieces.map((hash) => ({ hash, writtenBefore: this.#startedAt + 1 }));
    return this.#remove(candidates);
  }

  async removeAdded(): Promise<void> {
    await Promise.allSettled(this.#writing);
    // Lets the writes that just ended note their hashes.
    await new Promise(setImmediate);
    const candidates = [...this.#added].map(([hash, writtenBefore]) => ({ hash, writtenBefore }));
    await this.#remove(candidates);
  }

  /** An import under way may need the very same blobs, and has not named them yet. The collector knows to wait. */
  async #remove(candidates: Parameters<typeof removeUnused>[2]): Promise<void> {
    const notices = await this.#context.rooms.notices(this.#room);
    if (notices.some((notice) => notice.kind === 'import' && notice.error === null)) return;
    await removeUnused(this.#context, this.#room, candidates);
  }
}
