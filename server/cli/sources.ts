import { addAbortSignal } from 'node:stream';
import { fileSource } from '../formats/input/file-source.ts';
import type { Source } from '../formats/reader.ts';

/** A file that the user named. A pipe has no `path`, since it can be read only once and only by this process. */
export type Given = Source & { path?: string };

/** The signal ends the wait for standard input. */
export function sourceOf(path: string, signal: AbortSignal): Given {
  if (path === '-') return { name: 'stdin', open: () => addAbortSignal(signal, process.stdin) };
  const source = fileSource(path);
  return { ...source, path: source.size === undefined ? undefined : path };
}
