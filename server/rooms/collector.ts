import { setTimeout as sleep } from 'node:timers/promises';
import { referencedBlobs } from '#shared/data/manifest';
import { blobsOfDocument } from '#shared/room/blob-references';
import type { Services } from './services.ts';
import { loadState } from './state.ts';

const FIRST_SWEEP = 60_000;
/** An edit is looked for again after this many removals. */
const BATCH = 100;

/**
 * Removes those of some blobs that nothing has named within the grace period. If a manifest of the
 * document cannot be read, what it names is unknown, and this throws before it removes any more.
 */
export async function removeUnused(
  { store, blobs, limits }: Services,
  room: string,
  candidates: readonly { hash: string; writtenBefore: number }[],
  signal?: AbortSignal,
): Promise<void> {
  const log = store.log(room);
  const { readBlob } = blobs.of(room);
  const oldest = Date.now() - limits.blobGrace;
  const kept = new Set<string>();
  const marked = new Set<string>();
  let markedAt = -1;

  async function mark(): Promise<void> {
    if ((await log.head())?.seq === markedAt) return;
    const loaded = await loadState(log);
    if (!loaded) return;
    const { document, seq } = loaded.state;
    const roots = blobsOfDocument(document);
    for (const root of [...roots.keys(), ...(await log.releasedSince(oldest))]) {
      signal?.throwIfAborted();
      if (marked.has(root)) continue;
      marked.add(root);
      kept.add(root);
      const named = await referencedBlobs(root, readBlob).catch((error) => {
        // The others may be selections, which name nothing.
        if (roots.get(root) === 'manifest' || !['corrupt-data', 'not-found'].includes(error.code))
          throw error;
        return [];
      });
      for (const hash of named) kept.add(hash);
    }
    markedAt = seq;
  }

  for (let first = 0; first < candidates.length; first += BATCH) {
    signal?.throwIfAborted();
    await mark();
    const unused = candidates.slice(first, first + BATCH).filter(({ hash }) => !kept.has(hash));
    await Promise.all(unused.map(({ hash, writtenBefore }) => blobs.remove(room, hash, writtenBefore)));
  }
}

/** Removes a room's blobs that nothing has named or written within the grace period. */
export async function collectRoom(services: Services, room: string, signal?: AbortSignal): Promise<void> {
  const { store, blobs, limits } = services;
  const writtenBefore = Date.now() - limits.blobGrace;
  const old = (await blobs.storage.list(room)).filter(({ writtenAt }) => writtenAt < writtenBefore);
  await removeUnused(
    services,
    room,
    old.map(({ hash }) => ({ hash, writtenBefore })),
    signal,
  );
  await store.log(room).prune(Date.now() - Math.max(limits.logRetention, limits.blobGrace));
}

/** Collects the rooms that have not been collected since `time`, on this node or another. */
export async function sweep(services: Services, time: number, signal?: AbortSignal): Promise<void> {
  const { store, blobs, limits, log } = services;
  while (!signal?.aborted) {
    const room = await store.claimForCollection(time);
    if (!room) return;
    try {
      if (room.deletedAt === null) await collectRoom(services, room.id, signal);
      else {
        // An import may have gone on writing for a while after the room was deleted.
        await blobs.storage.removeRoom(room.id);
        if (room.deletedAt <= Date.now() - limits.blobGrace) await store.forgetDeletedRoom(room.id);
      }
    } catch (err) {
      if (!signal?.aborted) log.error({ room: room.id, err }, 'collection failed');
    }
  }
}

/** Sweeps now and then until the signal aborts. */
export async function keepCollecting(services: Services, signal: AbortSignal): Promise<void> {
  const interval = Math.max(FIRST_SWEEP, services.limits.blobGrace / 4);
  for (let wait = FIRST_SWEEP; !signal.aborted; wait = interval) {
    await sleep(wait, undefined, { signal, ref: false })
      .then(() => sweep(services, Date.now() - interval, signal))
      .catch((err) => signal.aborted || services.log.error({ err }, 'collection failed'));
  }
}
