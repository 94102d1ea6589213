import { blobsOfChanges, blobsOfDocument } from '../room/blob-references.ts';
import type { Change, RoomDocument } from '../room/document.ts';

/** A blob is made before the change that names it, so the newest few stay even when nothing does. */
const UNNAMED_BLOBS = 16;

export interface NamedBlob {
  hash: string;
  bytes: Uint8Array;
}

/**
 * Blobs that this client has made. Each has its final name at once, so a change can name it while it is
 * private, or while the server is away.
 */
export class OwnBlobs {
  readonly #blobs = new Map<string, Uint8Array>();

  /** Gives the blob's hash. */
  keep({ hash, bytes }: NamedBlob): string {
    this.#blobs.delete(hash);
    this.#blobs.set(hash, bytes);
    return hash;
  }

  read(hash: string): Uint8Array | undefined {
    return this.#blobs.get(hash);
  }

  /** The blobs that changes have to bring along: those that they name, and the room does not. */
  neededBy(changes: readonly Change[], room: RoomDocument): Uint8Array[] {
    const named = blobsOfChanges(changes);
    const own = [...this.#blobs].filter(([hash]) => named.has(hash));
    const known = own.length > 0 ? blobsOfDocument(room) : named;
    return own.filter(([hash]) => !known.has(hash)).map(([, bytes]) => bytes);
  }

  /** Lets go of the blobs that neither the room nor these changes name. */
  release(changes: readonly Change[], room: RoomDocument): void {
    if (this.#blobs.size <= UNNAMED_BLOBS) return;
    const named = new Map([...blobsOfChanges(changes), ...blobsOfDocument(room)]);
    for (const hash of [...this.#blobs.keys()].slice(0, -UNNAMED_BLOBS))
      if (!named.has(hash)) this.#blobs.delete(hash);
  }
}
