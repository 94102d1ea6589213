import type { WriteBlob } from '../../data/dataset.ts';

const WRITES_AT_ONCE = 16;
const BYTES_AT_ONCE = 2 ** 25;

/** Lets encoding run a bounded way ahead of compression and the disk. */
export interface WriteQueue {
  /** Resolves when there is room for another write. `stored` gets the hash later. */
  push(bytes: Uint8Array, stored: (hash: string) => void): Promise<void>;
  /** Resolves when all is written, and throws the first failure. */
  drain(): Promise<void>;
}

export function createWriteQueue(writeBlob: WriteBlob): WriteQueue {
  const writes = new Set<Promise<void>>();
  const failures: unknown[] = [];
  let bytesUnderWay = 0;

  async function drain(): Promise<void> {
    await Promise.all(writes);
    if (failures.length > 0) throw failures[0];
  }

  async function push(bytes: Uint8Array, stored: (hash: string) => void): Promise<void> {
    const { length } = bytes;
    bytesUnderWay += length;
    const write: Promise<void> = writeBlob(bytes)
      .then(stored, (error) => void failures.push(error))
      .finally(() => {
        writes.delete(write);
        bytesUnderWay -= length;
      });
    writes.add(write);
    while (writes.size >= WRITES_AT_ONCE || bytesUnderWay > BYTES_AT_ONCE) await Promise.race(writes);
    if (failures.length > 0) await drain();
  }

  return { push, drain };
}
