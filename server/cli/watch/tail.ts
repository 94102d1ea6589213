import { type FileHandle, open, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Network file systems, where simulations often write, send no change events. */
const POLL_MS = 100;
const READ_BYTES = 2 ** 20;
const CHECKED_BYTES = 4096;

/** The file no longer holds what was read from it. */
export class Rewritten extends Error {}

/** Differs whenever the file has changed, and is empty while there is none. */
export async function versionOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
}

export async function changedFrom(version: string, path: string, signal: AbortSignal): Promise<void> {
  do await sleep(POLL_MS, undefined, { signal });
  while ([version, ''].includes(await versionOf(path)));
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A file's bytes, and then, for as long as `waits` says so at its end, those that are added to it. */
export async function* tail(
  path: string,
  waits: () => boolean,
  signal: AbortSignal,
): AsyncIterable<Uint8Array> {
  let position = 0;
  let ending: Buffer = Buffer.alloc(0);
  for (;;) {
    const version = await versionOf(path);
    const file = await open(path);
    try {
      if (!ending.equals(await readAt(file, position - ending.length, ending.length))) throw new Rewritten();
      for (let bytes = await readAt(file, position, READ_BYTES); bytes.length > 0; ) {
        signal.throwIfAborted();
        position += bytes.length;
        ending = Buffer.concat([ending, bytes.subarray(-CHECKED_BYTES)]).subarray(-CHECKED_BYTES);
        yield bytes;
        bytes = await readAt(file, position, READ_BYTES);
      }
    } finally {
      await file.close();
    }
    if (!waits()) return;
    await changedFrom(version, path, signal);
  }
}
