import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BallroomError } from '#shared/protocol/errors';
import { randomId } from '#shared/room/ids';
import type { Backends } from '../rooms/services.ts';
import { storageFailure } from '../storage-failure.ts';

/** Beside the rooms' folders, whose names are hexadecimal. */
const PROBES = 'ready';
/** SQLite can write a row into space that it already has, so it takes a new file to show that the disk is full. */
const PROBE_BYTES = 64 * 1024;
/** Anyone may ask, so trials are this far apart, and all who wait share the next. */
const TRIAL_INTERVAL = 200;
const TRIAL_TIME = 3000;

async function tryWriting({ store, blobs }: Backends): Promise<void> {
  const name = randomId(16);
  await store.check();
  await blobs.storage.put(PROBES, name, randomBytes(PROBE_BYTES));
  await blobs.storage.remove(PROBES, name);
}

/** Gives a check that fails as `unavailable` unless a row and a blob could be stored after it was called. */
export function createReadinessCheck(backends: Backends): () => Promise<void> {
  let rested: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  async function trial(): Promise<void> {
    await rested;
    next = undefined;
    rested = sleep(TRIAL_INTERVAL, undefined, { ref: false });
    const tooSlow = sleep(TRIAL_TIME, undefined, { ref: false }).then(() =>
      Promise.reject(new Error('No answer')),
    );
    await Promise.race([tryWriting(backends), tooSlow]).catch((cause) => {
      throw new BallroomError('unavailable', storageFailure(cause).message, { cause });
    });
  }

  return () => {
    next ??= trial();
    return next;
  };
}
