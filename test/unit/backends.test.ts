import { join } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import { openDirectoryStorage } from '../../server/blobs/directory.ts';
import { createMemoryBus } from '../../server/bus/memory.ts';
import { openSqlite } from '../../server/store/sqlite.ts';
import { blobsContract } from '../support/contracts/blobs.ts';
import { busContract } from '../support/contracts/bus.ts';
import { storeContract } from '../support/contracts/store.ts';
import { temporaryDirectory } from '../support/server.ts';

describe('a store on SQLite', () => {
  storeContract(async () => {
    const path = join(temporaryDirectory(), 'ballroom.db');
    return () => openSqlite(path);
  });
});

describe('a bus in memory', () => {
  busContract(async () => {
    const bus = createMemoryBus();
    onTestFinished(() => bus.close());
    return [bus, bus];
  });
});

describe('blobs in a directory', () => {
  blobsContract(() => {
    const root = temporaryDirectory();
    return () => openDirectoryStorage(root);
  });
});
