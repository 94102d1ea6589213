import { BallroomError } from '#shared/protocol/errors';
import type { ImportRequest } from '#shared/protocol/imports';
import { filesOf } from '#shared/sync/pair-files';
import { readOwner } from '../imports/owner.ts';
import { isSameSecret } from '../rooms/secrets.ts';

/** Refuses an import that names a file on the server's disk, unless it comes with the local key. */
export async function checkLocalFiles(dataDirectory: string, wanted: ImportRequest, key = ''): Promise<void> {
  const files = wanted.from === 'file' ? filesOf(wanted) : [];
  if (!files.some((file) => 'path' in file)) return;
  const owner = await readOwner(dataDirectory);
  if (owner && isSameSecret(key, owner.localKey)) return;
  throw new BallroomError('forbidden', "Only the command line on the server's machine can name its files.");
}
