import { fileSource } from '../formats/input/file-source.ts';
import type { Source } from '../formats/reader.ts';

/** A file that the user named. A pipe has no `path`, since it can be read only once and only by this process. */
export type Given = Source & { path?: string };

export function sourceOf(path: string): Given {
  if (path === '-') return { name: 'standard input', open: () => process.stdin };
  const source = fileSource(path);
  return { ...source, path: source.size === undefined ? undefined : path };
}
