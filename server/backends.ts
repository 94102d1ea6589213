import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Blobs, openBlobs } from './blobs/blobs.ts';
import type { Bus } from './bus/bus.ts';
import { createMemoryBus } from './bus/memory.ts';
import type { Limits } from './rooms/limits.ts';
import { openSqlite } from './store/sqlite.ts';
import { Store } from './store/store.ts';

/** Where a server keeps things. */
export interface Backends {
  store: Store;
  bus: Bus;
  blobs: Blobs;
}

/** Everything in one directory, for one process. */
export async function openBackends(directory: string, { roomBytes }: Limits): Promise<Backends> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const blobs = await openBlobs({ location: join(directory, 'blobs'), roomBytes });
  return {
    store: await Store.open(openSqlite(join(directory, 'ballroom.db'))),
    bus: createMemoryBus(),
    blobs,
  };
}

export async function closeBackends({ store, bus }: Backends): Promise<void> {
  await Promise.all([bus.close(), store.close()]);
}
