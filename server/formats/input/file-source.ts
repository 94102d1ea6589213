import { accessSync, constants, createReadStream, statSync } from 'node:fs';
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
  };
}
