// What lets a room be deleted on a full disk, where SQLite needs space even to remove a row.
import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tombstones } from './database.ts';

/** A checkpoint can grow the database by the whole write-ahead log, which is about half of this. */
const RESERVE_BYTES = 8 * 2 ** 20;
const TOMBSTONE = 'deleted-';

/** The bytes are random, or a file system that compresses would set nothing aside. What fits is kept. */
export function fillReserve(directory: string): void {
  const path = join(directory, 'reserve');
  const missing = RESERVE_BYTES - (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  if (missing > 0) writeFileSync(path, randomBytes(missing), { flag: 'a', mode: 0o600 });
}

export function spendReserve(directory: string): void {
  rmSync(join(directory, 'reserve'), { force: true });
}

/** Each is an empty file, which takes no block of the disk. */
export function openTombstones(directory: string): Tombstones {
  const names = readdirSync(directory).filter((name) => name.startsWith(TOMBSTONE));
  const rooms = new Set(names.map((name) => name.slice(TOMBSTONE.length)));
  return {
    rooms,
    add(room): void {
      writeFileSync(join(directory, TOMBSTONE + room), '', { mode: 0o600 });
      rooms.add(room);
    },
    remove(room): void {
      rmSync(join(directory, TOMBSTONE + room), { force: true });
      rooms.delete(room);
    },
  };
}
