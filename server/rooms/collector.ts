import { setTimeout as sleep } from 'node:timers/promises';
import { UNNAMED_DRAFT } from '../store/drafts.ts';
import { NeededBlobs } from './needed-blobs.ts';
import type { Services } from './services.ts';

const FIRST_SWEEP = 60_000;
/** An edit is looked for again after this many removals. */
const BATCH = 100;

export interface Candidate {
  hash: string;
  /** If it was written again at this time or later, someone else needs it. */
  writtenBefore: number;
}

/** Removes those of some blobs that nothing has named within the grace period. It stops at an open draft that it `waitsFor`. */
export async function removeUnused(
  services: Services,
  room: string,
  candidates: readonly Candidate[],
  { waitsFor, signal }: { waitsFor(draft: string): boolean; signal?: AbortSignal },
): Promise<void> {
  const { store, blobs } = services;
  const needed = new NeededBlobs(services, room);
  for (let first = 0; first < candidates.length; first += BATCH) {
    signal?.throwIfAborted();
    // In this order, since a draft is closed only after the edit that names its blobs.
    if ((await store.drafts.listOpen(room)).some(waitsFor)) return;
    await needed.update(signal);
    const unused = candidates.slice(first, first + BATCH).filter(({ hash }) => !needed.hashes.has(hash));
    await Promise.all(
      unused.map(({ hash, writtenBefore }) => blobs.remove(room, hash, writtenBefore, needed.uncertainUntil)),
    );
  }
}

/** Removes a room's blobs that nothing has named or written within the grace period. */
export async function collectRoom(services: Services, room: string, signal?: AbortSignal): Promise<void> {
  const { store, blobs, limits } = services;
  const writtenBefore = Date.now() - limits.blobGrace;
  const old = (await blobs.storage.list(room)).filter(({ writtenAt }) => writtenAt < writtenBefore);
  const candidates = old.map(({ hash }) => ({ hash, writtenBefore }));
  // An upload without a draft of its own has the grace period, and no more.
  await removeUnused(services, room, candidates, { waitsFor: (draft) => draft !== UNNAMED_DRAFT, signal });
  await store.log(room).prune(Date.now() - Math.max(limits.logRetention, limits.blobGrace));
}

/** Collects the rooms that have not been collected since `time`, on this node or another. */
export async function sweep(services: Services, time: number, signal?: AbortSignal): Promise<void> {
  const { store, blobs, limits, log } = services;
  await store.drafts.forgetExpired().catch((err) => log.error({ err }, 'collection failed'));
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
