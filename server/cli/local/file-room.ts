import { realpathSync } from 'node:fs';
import { readManifest } from '#shared/chunks/manifest';
import type { ImportFile, TableChoices } from '#shared/protocol/imports';
import type { RoomLink } from '#shared/protocol/link';
import type { RoomListing } from '#shared/protocol/rooms';
import type { Change, RoomDocument } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { deleteRoom, readJson, requestRoom } from '#shared/sync/api';
import { fetchBlob, postBlob } from '#shared/sync/blobs';
import { runImport } from '#shared/sync/imports';
import type { Pair } from '#shared/sync/pair-files';
import { uploadSource } from '#shared/sync/upload';
import { hashOf } from '../../blobs/packing.ts';
import { LOCAL_KEY_HEADER, type Owner } from '../../imports/owner.ts';
import type { Given } from '../input/sources.ts';
import { createProgress, sayImported } from '../output/progress.ts';

/** A room with this much work still ahead is announced as soon as it has something to show. */
const LONG_WAIT_MS = 3000;

/** The room of `ballroom FILE`, as that command works on it. */
export class FileRoom {
  readonly listing: RoomListing;
  readonly #owner: Owner;
  readonly #link: RoomLink;
  readonly #signal: AbortSignal;
  readonly #onReady: (room: RoomListing) => Promise<void>;
  #announced: Promise<void> | undefined;

  constructor(
    owner: Owner,
    listing: RoomListing,
    { signal, onReady }: { signal: AbortSignal; onReady(room: RoomListing): Promise<void> },
  ) {
    this.listing = listing;
    this.#owner = owner;
    this.#link = { base: owner.link.base, room: listing.id, secret: listing.secrets.owner };
    this.#signal = signal;
    this.#onReady = onReady;
  }

  request = (path: string, init?: RequestInit): Promise<Response> => requestRoom(this.#link, path, init);

  document(): Promise<RoomDocument> {
    return readJson(this.request('document'));
  }

  /** Which table a manifest was read from, and by which columns. Undefined for other data, or if it is damaged. */
  async tableOf(hash: string): Promise<{ digest: string; choices: TableChoices } | undefined> {
    const manifest = await readManifest(hash, (blob) => fetchBlob(this.#link, blob)).catch(() => undefined);
    if (!manifest?.source) return undefined;
    const { axes, header, sheet } = manifest.description;
    return {
      digest: hashOf(Buffer.from(manifest.source.pieces.join())),
      choices: { columns: axes, header: header?.line, sheet: sheet?.name },
    };
  }

  /** Gives out the links, once. */
  announce(): Promise<void> {
    this.#announced ??= this.#onReady(this.listing);
    return this.#announced;
  }

  async read(
    { file, parts, topology }: Pair<Given>,
    layer: string,
    { columns, ...choices }: TableChoices,
  ): Promise<void> {
    const draft = randomId();
    const later: ImportFile[] = [];
    for (const part of parts ?? []) later.push(await this.#handOver(part, draft));
    const files = {
      parts: parts && later,
      file: await this.#handOver(file, draft),
      topology: topology && (await this.#handOver(topology, draft)),
    };
    const progress = createProgress();
    const startedAt = Date.now();
    const result = await runImport(
      this,
      { from: 'file', layer, ...files, ...choices, columns: columns && [...columns] },
      {
        draft,
        signal: this.#signal,
        headers: { [LOCAL_KEY_HEADER]: this.#owner.localKey },
        onStatus: ({ progress: share, frames }) => {
          const elapsed = Date.now() - startedAt;
          if (!this.#announced && frames > 0 && elapsed > 1000 && elapsed / share - elapsed > LONG_WAIT_MS) {
            progress.clear();
            void this.announce();
          } else progress.show(`reading ${file.name}`, share);
        },
      },
    ).finally(progress.clear);
    sayImported(result);
  }

  /** Writes an exported room's blobs again, without its records. */
  async restoreBlobs(archive: Given): Promise<void> {
    const { readArchive } = await import('../../archive/read-archive.ts');
    await readArchive(archive, (bytes) => postBlob(this.#link, bytes));
  }

  /** Checking a large layer takes a while, and nobody need wait for that. */
  async isIntact(layer: string): Promise<boolean> {
    const timer = setTimeout(() => void this.announce(), LONG_WAIT_MS);
    const checking = this.request(`layers/${layer}/check`, { signal: this.#signal });
    return (await readJson<{ intact: boolean }>(checking).finally(() => clearTimeout(timer))).intact;
  }

  async edit(changes: Change[]): Promise<void> {
    const { client } = await (await import('../../sdk.ts')).joinRoom(this.#link);
    await client.edit(changes).finally(() => client.close());
  }

  /** Once the links are out, people may have put things of their own in the room. */
  async removeUnlessUsed(): Promise<void> {
    const document = this.#announced && (await this.document());
    const kept = ['layers', 'notes', 'views', 'measurements', 'questions'] as const;
    if (!kept.some((name) => Object.keys(document?.[name] ?? {}).length > 0)) await deleteRoom(this.#link);
  }

  async #handOver(file: Given, draft: string): Promise<ImportFile> {
    const { name, path, size = 0 } = file;
    return path
      ? { name, size, path: realpathSync(path) }
      : uploadSource(this, file, { draft, signal: this.#signal });
  }
}
