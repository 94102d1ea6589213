import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import type { BlobStorage, StoredBlob } from './storage.ts';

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
        return syncDirectory(directory);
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
    const stats = await stat(join(root, room, hash)).catch(unlessMissing);
    return stats && { hash, bytes: stats.size, writtenAt: stats.mtimeMs };
  }

  return {
    async put(room, hash, stored): Promise<void> {
      const path = join(root, room, hash);
      const partial = `${path}.${randomUUID()}`;
      try {
        await writeNew(partial, stored);
        await rename(partial, path);
      } catch (error) {
        await rm(partial, { force: true });
        throw error;
      }
      await syncSoon(dirname(path));
    },
    async renew(room, hash): Promise<boolean> {
      const now = new Date();
      const renewed = await utimes(join(root, room, hash), now, now).then(() => true, unlessMissing);
      // Its first writer may not have got this far yet.
      if (renewed) await syncSoon(join(root, room));
      return renewed ?? false;
    },
    get: (room, hash) => readFile(join(root, room, hash)).catch(unlessMissing),
    stat: describe,
    async list(room): Promise<StoredBlob[]> {
      const names = (await readdir(join(root, room)).catch(unlessMissing)) ?? [];
      const blobs = await pLimit(4).map(names, (name) => describe(room, name));
      return blobs.filter((blob) => blob !== undefined);
    },
    remove: (room, hash) => rm(join(root, room, hash), { force: true }),
    removeRoom: (room) => rm(join(root, room), { recursive: true, force: true, maxRetries: 3 }),
  };
}
