import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { retry } from '#shared/async/retry';
import { type BlobStorage, STORAGE_RETRIES, type StoredBlob } from './storage.ts';

/** A scanner or an indexer holds the file, or the process is out of descriptors for a moment. */
const PASSING_CODES = ['EPERM', 'EBUSY', 'EAGAIN', 'EMFILE', 'ENFILE', 'ESTALE'];
if (process.platform === 'win32') PASSING_CODES.push('EACCES');

function patiently<Result>(attempt: () => Promise<Result>): Promise<Result> {
  const isPassing = ({ code = '' }: NodeJS.ErrnoException): boolean => PASSING_CODES.includes(code);
  // Setting the retries up takes longer than most first attempts.
  return attempt().catch((error) => {
    if (!isPassing(error)) throw error;
    return retry(attempt, undefined, { isPassing, retries: STORAGE_RETRIES });
  });
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

async function syncDirectory(path: string): Promise<void> {
  // Windows cannot open a directory, and journals a rename by itself.
  if (process.platform === 'win32') return;
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Blobs as files: `ROOT/ROOM/HASH`. A file left by a crash in mid-write is listed, and so is collected. */
export function openDirectoryStorage(root: string): BlobStorage {
  const oneAtATime = pLimit(1);
  const waitingSyncs = new Map<string, Promise<void>>();

  /** Writes that end while one sync runs share the next. */
  function syncSoon(directory: string): Promise<void> {
    const sync =
      waitingSyncs.get(directory) ??
      oneAtATime(() => {
        waitingSyncs.delete(directory);
        return patiently(() => syncDirectory(directory));
      });
    waitingSyncs.set(directory, sync);
    return sync;
  }

  async function writeNew(path: string, stored: Uint8Array): Promise<void> {
    const write = (): Promise<void> => writeFile(path, stored, { mode: 0o600, flush: true });
    await write().catch(async (error) => {
      unlessMissing(error);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await Promise.all([syncSoon(root), syncSoon(dirname(root))]);
      await write();
    });
  }

  async function describe(room: string, hash: string): Promise<StoredBlob | undefined> {
    const stats = await patiently(() => stat(join(root, room, hash))).catch(unlessMissing);
    return stats && { hash, bytes: stats.size, writtenAt: stats.mtimeMs };
  }

  return {
    async put(room, hash, stored): Promise<void> {
      const path = join(root, room, hash);
      const partial = `${path}.${randomUUID()}`;
      try {
        await patiently(() => writeNew(partial, stored));
        await patiently(() => rename(partial, path));
      } catch (error) {
        await rm(partial, { force: true }).catch(() => {});
        throw error;
      }
      await syncSoon(dirname(path));
    },
    async renew(room, hash): Promise<boolean> {
      const now = new Date();
      const renewed = await patiently(() => utimes(join(root, room, hash), now, now)).then(
        () => true,
        unlessMissing,
      );
      // Its first writer may not have got this far yet.
      if (renewed) await syncSoon(join(root, room));
      return renewed ?? false;
    },
    get: (room, hash) => patiently(() => readFile(join(root, room, hash))).catch(unlessMissing),
    stat: describe,
    async list(room): Promise<StoredBlob[]> {
      const names = (await patiently(() => readdir(join(root, room))).catch(unlessMissing)) ?? [];
      const blobs = await pLimit(4).map(names, (name) => describe(room, name));
      return blobs.filter((blob) => blob !== undefined);
    },
    remove: (room, hash) => patiently(() => rm(join(root, room, hash), { force: true })),
    removeRoom: (room) => rm(join(root, room), { recursive: true, force: true, maxRetries: 3 }),
  };
}
