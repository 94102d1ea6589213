import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import prettyBytes from 'pretty-bytes';
import { parseLink } from '#shared/protocol/link';
import { requestRoom } from '#shared/sync/api';
import { interruption, say } from './terminal.ts';

export async function exportRoom(link: string, { output }: { output: string }): Promise<void> {
  if ((await stat(output).catch(() => undefined))?.isFile() === false) {
    throw new Error(`${output} is not a file. Give a name such as room.ballroom.`);
  }
  const signal = interruption();
  const { body } = await requestRoom(parseLink(link), 'export', { signal });
  // An earlier export of the same name lasts until this one is whole.
  const partial = `${output}.partial`;
  const file = createWriteStream(partial, { flush: true });
  try {
    await pipeline(body ?? [], file);
    await rename(partial, output);
  } catch (error) {
    await rm(partial, { force: true });
    if (!(error instanceof TypeError)) throw error;
    throw new Error("The server broke off the export. See the server's log, and try again.");
  }
  say(`Wrote ${output} (${prettyBytes(file.bytesWritten)}).`);
}
