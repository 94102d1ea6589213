import { deleteRoom } from '#shared/sync/api';
import { forgetSecret } from '../../state/browser/access.ts';
import { remember } from '../../state/browser/storage.ts';
import type { Importer } from '../../state/importer.ts';
import type { OpenRoom } from '../../state/open-room.ts';

/** What the home page made a room for. */
export type Contents = { files: readonly File[] } | { demo: string };

/** Puts into a new room what it was made for. If that fails, the room goes and the home page says why. */
export async function fillRoom({ client }: OpenRoom, importer: Importer, contents: Contents): Promise<void> {
  const failure = await ('files' in contents
    ? importer.addFiles(contents.files)
    : importer.addDemo(contents.demo));
  const isUsed = Object.keys(client.document.layers).length > 0 || client.viewerCount > 1;
  if (!failure || isUsed || client.status !== 'saved') return;
  await client.close();
  await deleteRoom(client.link);
  forgetSecret(client.link.room);
  remember('failure', failure.message ?? null, 'sessionStorage');
  location.replace('./');
}
