import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TableChoices } from '#shared/protocol/imports';
import { isDiskFull } from '../../storage-failure.ts';
import type { Given } from '../input/sources.ts';
import { say } from '../output/terminal.ts';

const LOCK_POLL_MS = 100;

/** A layer as its file made it. */
export interface LayerReceipt {
  id: string;
  manifest: string;
  /** For a table, a digest of the file, which stays the same when other columns are chosen. */
  table?: string;
}

export interface Receipts {
  room: string;
  /** In the order of the command's files, as far as they have been read. */
  files: LayerReceipt[][];
}

/** What earlier runs of a command did, which tells a layer that someone deleted from one that was never read. */
export interface ReceiptBook {
  read(): Promise<Receipts | undefined>;
  write(receipts: Receipts): Promise<void>;
  /** Lets the next run of the command go on. */
  close(): void;
}

const NO_BOOK: ReceiptBook = { read: async () => undefined, write: async () => {}, close() {} };

/** The same for the same files until one of them changes. A pipe is never the same. */
export function fingerprintOf(
  files: readonly Given[],
  { columns, header, sheet }: TableChoices = {},
): string | undefined {
  const facts = files.map(({ path, size }) => path && [realpathSync(path), size, statSync(path).mtimeMs]);
  const others = header === undefined && sheet === undefined ? [] : [header, sheet];
  return facts.every(Boolean) ? JSON.stringify([facts, columns, ...others]) : undefined;
}

/** SQLite's lock is the system's own, so it ends with a process that is killed. */
async function waitForLock(path: string, signal: AbortSignal): Promise<{ close(): void }> {
  const { lockFile } = await import('../../store/sqlite.ts');
  for (let tries = 0; ; tries++) {
    try {
      return lockFile(path);
    } catch (error) {
      if ((error as { code?: string }).code !== 'data-in-use') throw error;
    }
    if (tries === 5) say('Another Ballroom is reading these files. Waiting for it.');
    // Two that start together would otherwise keep turning each other away.
    await sleep(LOCK_POLL_MS * (0.5 + Math.random()));
    signal.throwIfAborted();
  }
}

/** Waits until no other run of the same command has the book open. A full disk does not keep anyone from a room. */
export async function openReceipts(
  dataDirectory: string,
  fingerprint: string | undefined,
  signal: AbortSignal,
): Promise<ReceiptBook> {
  if (fingerprint === undefined) return NO_BOOK;
  const folder = join(dataDirectory, 'opened');
  const name = join(folder, createHash('sha256').update(fingerprint).digest('hex').slice(0, 32));
  const unlessDiskFull = (error: Error): undefined => {
    if (!isDiskFull(error) && !isDiskFull(error.cause ?? {})) throw error;
  };
  const lock = await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => waitForLock(`${name}.lock`, signal))
    .catch(unlessDiskFull);
  return {
    read: () =>
      readFile(`${name}.json`, 'utf8')
        .then(JSON.parse)
        .catch(() => undefined),
    write: (receipts) =>
      writeFile(`${name}.partial`, JSON.stringify(receipts), { flush: true })
        .then(() => rename(`${name}.partial`, `${name}.json`))
        .catch(unlessDiskFull),
    close: () => lock?.close(),
  };
}
