import { createHash } from 'node:crypto';
import { openDataset } from '#shared/chunks/open-dataset';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import type { Dataset } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import type { Frame } from '#shared/data/frame';
import { chunkFrame } from '#shared/data/memory-dataset';
import { type Accumulated, addPart } from '#shared/live/appended-parts';

/** A layer to which each part after the first has been appended, as a viewer holds it. */
export function accumulate([first, ...later]: Frame[], description: Description): Accumulated {
  return later.reduce(addPart, { description, stored: chunkFrame(first, description), parts: [] });
}

/** A room's blobs in a Map. */
export function createMemoryBlobs() {
  const blobs = new Map<string, Uint8Array>();

  async function writeBlob(bytes: Uint8Array): Promise<string> {
    const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 32);
    blobs.set(hash, bytes);
    return hash;
  }

  async function readBlob(hash: string): Promise<Uint8Array> {
    const bytes = blobs.get(hash);
    if (!bytes) throw new Error(`There is no blob ${hash}.`);
    return bytes;
  }

  /** Stores frames as an import does. */
  async function store(
    frames: Frame[],
    description: Description,
  ): Promise<{ manifest: string; dataset: Dataset }> {
    const writer = createDatasetWriter(writeBlob);
    for (const frame of frames) await writer.add(frame, description);
    const manifest = await writer.manifest();
    return { manifest, dataset: await openDataset(manifest, readBlob) };
  }

  return { blobs, writeBlob, readBlob, store };
}
