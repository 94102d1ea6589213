import { referencedBlobs } from '#shared/chunks/blob-tree';
import type { BlobKind } from '#shared/chunks/marks';
import { blobsOfDocument } from '#shared/room/blob-references';
import { isDamage } from '../blobs/damage.ts';
import type { Services } from './services.ts';
import { loadState } from './state.ts';

/** Ends the name of an empty blob that dates the loss of a manifest. */
const LOST = '.lost';

type Root = [hash: string, kind?: BlobKind];

/** The blobs that a room needs, or needed within the grace period. The set only grows. */
export class NeededBlobs {
  readonly hashes = new Set<string>();
  /** What a damaged manifest names is unknown, but none of it was written after this. Posting the manifest again mends its layer. */
  uncertainUntil = -Infinity;
  readonly #services: Services;
  readonly #room: string;
  readonly #followed = new Set<string>();
  #seq: number | undefined;

  constructor(services: Services, room: string) {
    this.#services = services;
    this.#room = room;
  }

  /** Adds what has been named since the last call. */
  async update(signal?: AbortSignal): Promise<void> {
    for (const [root, kind] of await this.#newRoots()) {
      signal?.throwIfAborted();
      await this.#follow(root, kind);
    }
  }

  async #newRoots(): Promise<Root[]> {
    const { store, limits } = this.#services;
    // Appended parts leave the journal only after the edit that stores them, so it is read first.
    const { parts, manifests } = await store.journal.blobsOf(this.#room);
    for (const hash of parts) this.hashes.add(hash);
    const roots = manifests.map((hash): Root => [hash]);
    const log = store.log(this.#room);
    const loaded = (await log.head())?.seq === this.#seq ? undefined : await loadState(log);
    if (!loaded) return roots;
    this.#seq = loaded.state.seq;
    const released = await log.releasedSince(Date.now() - limits.blobGrace);
    return [...blobsOfDocument(loaded.state.document), ...roots, ...released.map((hash): Root => [hash])];
  }

  /** The log does not say of what kind a released blob was, so it is tried as a manifest. */
  async #follow(root: string, kind?: BlobKind): Promise<void> {
    this.hashes.add(root);
    const key = `${root} ${kind}`;
    if (kind === 'ids' || this.#followed.has(key)) return;
    this.#followed.add(key);
    try {
      const { readBlob } = this.#services.blobs.of(this.#room);
      for (const hash of await referencedBlobs(root, readBlob)) this.hashes.add(hash);
    } catch (err) {
      if (!isDamage(err as Error)) throw err;
      if (kind !== 'manifest') return;
      this.#services.log.warn({ room: this.#room, manifest: root, err }, 'damaged layer');
      this.uncertainUntil = Math.max(this.uncertainUntil, await this.#dateOf(root));
    }
  }

  async #dateOf(manifest: string): Promise<number> {
    const { storage } = this.#services.blobs;
    const marker = manifest + LOST;
    this.hashes.add(marker);
    const found = (await storage.stat(this.#room, manifest)) ?? (await storage.stat(this.#room, marker));
    if (!found) await storage.put(this.#room, marker, new Uint8Array());
    return found?.writtenAt ?? Infinity;
  }
}
