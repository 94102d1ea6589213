import { accessSync, constants, createReadStream, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { FormatError } from '../format-error.ts';
import type { Source } from '../reader.ts';

/** A file or named pipe. Throws a `FormatError` at once if it cannot be opened. */
export function fileSource(path: string): Source {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === 'EACCES';
    throw new FormatError(
      path,
      undefined,
      denied ? 'you have no permission to read it' : 'there is no such file',
    );
  }
  const stats = statSync(path);
  if (stats.isDirectory()) throw new FormatError(path, undefined, 'this is a folder; name the files in it');
  return {
    name: basename(path),
    size: stats.isFile() ? stats.size : undefined,
    open: () => createReadStream(path, { highWaterMark: 2 ** 20 }),
    read: stats.isFile() ? (offset, length) => readRange(path, offset, length) : undefined,
  };
}

async function readRange(path: string, offset: number, length: number): Promise<Uint8Array> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
