import { unescape as decodePercents } from 'node:querystring';
import { FormatError } from '../../formats/format-error.ts';
import type { Source } from '../../formats/reader.ts';

const PDB_ENTRY = /^pdb:(\d[a-z\d]{3}|pdb_[a-z\d]{8})$/i;
const PDB_ADDRESS = 'https://files.rcsb.org/download/';

export function isRemote(text: string): boolean {
  return /^(https?:\/\/|pdb:)/i.test(text);
}

function addressOf(text: string): URL {
  const entry = PDB_ENTRY.exec(text)?.[1].toLowerCase();
  if (entry)
    return new URL(`${entry}.cif`, (process.env.BALLROOM_PDB_URL || PDB_ADDRESS).replace(/\/?$/, '/'));
  if (/^pdb:/i.test(text)) throw new FormatError(text, undefined, 'an entry is written like pdb:4hhb');
  // An address may hold a password or a signature, so no message repeats it.
  const address = URL.canParse(text) ? new URL(text) : undefined;
  if (!address || address.username || address.password)
    throw new Error('Write an address like https://example.org/points.csv, without a user or password.');
  return address;
}

function nameOf({ pathname, hostname }: URL): string {
  const last = pathname.split('/').findLast(Boolean) ?? hostname;
  return decodePercents(last).slice(-256);
}

/** A file on the web, which this process reads as it would a pipe. The server never fetches anything. */
export function remoteSource(text: string, signal?: AbortSignal): Source {
  const address = addressOf(text);
  const name = nameOf(address);
  async function* open(): AsyncIterable<Uint8Array> {
    try {
      const response = await fetch(address, { signal });
      if (!response.ok) {
        await response.body?.cancel();
        throw new FormatError(
          name,
          undefined,
          `${address.host} answered ${response.status} ${response.statusText}`.trim(),
        );
      }
      yield* response.body ?? [];
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
      throw new FormatError(name, undefined, `the download from ${address.host} failed (${message || code})`);
    }
  }
  return { name, open };
}
