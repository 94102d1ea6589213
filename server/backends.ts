import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Blobs } from './blobs/blobs.ts';
import { openDirectoryStorage } from './blobs/directory.ts';
import { createMemoryBus } from './bus/memory.ts';
import type { Limits } from './rooms/limits.ts';
import type { Backends } from './rooms/services.ts';
import { openSqlite } from './store/sqlite.ts';
import { Store } from './store/store.ts';

export type { Backends };

/** Everything in one directory, for one process. */
export async function openBackends(directory: string, { roomBytes }: Limits): Promise<Backends> {
  await mkdir(join(directory, 'blobs'), { recursive: true, mode: 0o700 });
  const store = await Store.open(openSqlite(join(directory, 'ballroom.db')));
  return {
    store,
    bus: createMemoryBus(),
    blobs: new Blobs(openDirectoryStorage(join(directory, 'blobs')), roomBytes, store.logBytes),
  };
}

export async function closeBackends({ store, bus }: Backends): Promise<void> {
  await Promise.all([bus.close(), store.close()]);
}
