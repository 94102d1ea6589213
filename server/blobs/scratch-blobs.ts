import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ReadBlob, WriteBlob } from '#shared/data/dataset';
import { hashOf } from './packing.ts';

export interface ScratchBlobs {
  readBlob: ReadBlob;
  writeBlob: WriteBlob;
  close(): Promise<void>;
}

/** Blobs that belong to no room, in a temporary folder until `close`. Those not written here come from `below`. */
export function createScratchBlobs(below?: ReadBlob): ScratchBlobs {
  const written = new Map<string, Promise<string>>();
  let folder: Promise<string> | undefined;

  async function write(hash: string, bytes: Uint8Array): Promise<string> {
    folder ??= mkdtemp(join(tmpdir(), 'ballroom-'));
    const path = join(await folder, hash);
    await writeFile(path, bytes);
    return path;
  }

  return {
    async readBlob(hash, signal): Promise<Uint8Array> {
      const path = written.get(hash);
      if (path) return readFile(await path);
      if (below) return below(hash, signal);
      throw new Error(`Chunk ${hash} is missing.`);
    },
    async writeBlob(bytes): Promise<string> {
      const hash = hashOf(bytes);
      if (!written.has(hash)) written.set(hash, write(hash, bytes));
      await written.get(hash);
      return hash;
    },
    async close(): Promise<void> {
      await Promise.allSettled(written.values());
      if (folder) await rm(await folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
