import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerLink } from '#shared/protocol/link';

export const LOCAL_KEY_HEADER = 'ballroom-local-key';

/** What the process that owns a data directory leaves in it, for later commands of the same user. */
export interface Owner {
  link: ServerLink;
  /** Lets its holder name files on this machine, which the server's key does not. */
  localKey: string;
  machine: string;
  pid: number;
  host: string;
  port: number;
  publicBase: string | null;
  publicUrl?: string;
  allowOrigins: string[];
}

export function ownerPath(dataDirectory: string): string {
  return join(dataDirectory, 'owner.json');
}

/** The file outlives a killed owner, so what it says may be stale. */
export function readOwner(dataDirectory: string): Promise<Owner | undefined> {
  return readFile(ownerPath(dataDirectory), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
}
