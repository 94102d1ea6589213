import { addAbortSignal } from 'node:stream';
import { fileSource } from '../../formats/input/file-source.ts';
import type { Source } from '../../formats/reader.ts';
import { isRemote, remoteSource } from './remote-source.ts';

/** A file that the user named. A pipe or download has no `path`, since it can be read only once and only by this process. */
export type Given = Source & { path?: string };

/** Whether an address is a room's, even without its key, and not a file's. */
export function isLink(text: string): boolean {
  return /^https?:\/\/.*([?&]room=|#key=)/i.test(text);
}

/** The signal ends the wait for standard input or a download. */
export function sourceOf(path: string, signal: AbortSignal): Given {
  if (isLink(path))
    throw new Error("That is a room's link, and this takes a file. Open the link in a browser.");
  if (isRemote(path)) return remoteSource(path, signal);
  if (path === '-') return { name: 'stdin', open: () => addAbortSignal(signal, process.stdin) };
  const source = fileSource(path);
  return { ...source, path: source.size === undefined ? undefined : path };
}
